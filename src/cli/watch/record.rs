//! Writing down what a search does, for a view on another thread. The search never waits for the view.

use std::cmp::Ordering::Equal;
use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread::{self, JoinHandle};

use rustc_hash::FxHashMap;

use super::replay::Replay;
use super::scene::{Card, MOST_MADE, MOST_WAITING};
use super::screen::Screen;
use super::view::{Exit, View};
use crate::Result;
use crate::agenda::{Agenda, Control, Event, Task};
use crate::frames::{Frame, FrameId, Frames, Slot, Step};

/// How far the view may fall behind, in searches and in rounds of one search. What comes after that is passed over,
/// but for a search's latest round.
const MOST_SEARCHES: usize = 32;
const MOST_ROUNDS: usize = 1000;
const MOST_LISTED: usize = 40;

/// One round of a search.
#[derive(Default)]
pub(super) struct Round {
    /// Each task, with the id of the first frame that was made after it.
    pub tasks: Vec<(Card, FrameId)>,
    /// The best of the tasks that it left waiting, and their number.
    pub waiting: (Vec<Card>, usize),
    /// The best frames, best first.
    pub best: Vec<Entry>,
}

pub(super) struct Entry {
    pub id: FrameId,
    pub worth: f64,
    pub title: String,
    pub derivation: Arc<[Step]>,
}

/// The rounds of one search that are yet to be shown.
pub(super) struct Reel {
    pub title: String,
    rounds: Mutex<VecDeque<Round>>,
    is_over: AtomicBool,
}

impl Reel {
    pub fn rounds(&self) -> std::sync::MutexGuard<'_, VecDeque<Round>> {
        self.rounds.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_over(&self) -> bool {
        self.is_over.load(Ordering::Acquire)
    }
}

/// Where searches are sent to be watched.
#[derive(Clone)]
pub struct Recorder {
    title: String,
    reels: SyncSender<Arc<Reel>>,
}

impl Recorder {
    /// One whose searches are shown under the name of this `job`.
    pub fn of(&self, job: &str) -> Self {
        Self { title: format!("{}: {job}", self.title), reels: self.reels.clone() }
    }

    /// A listener for one search. Frames of kind `shown` are listed before the others.
    pub fn listener(&self, shown: &'static str) -> impl FnMut(Event<'_>, &Frames) + use<> {
        let mut take =
            Take { to: Some(self.clone()), reel: Weak::new(), shown, tasks: Vec::new(), known: <_>::default() };
        move |event, frames| take.hear(event, frames)
    }
}

/// The recording of one search. It lapses when the view lets go of its reel.
struct Take {
    /// Until the first round ends.
    to: Option<Recorder>,
    reel: Weak<Reel>,
    shown: &'static str,
    tasks: Vec<(Card, FrameId)>,
    /// The derivations of the frames that were last listed.
    known: FxHashMap<FrameId, Arc<[Step]>>,
}

fn card(task: &Task, frames: &Frames) -> Card {
    Card::new(task, frames[task.frame].body().title(), task.reasons(frames))
}

impl Take {
    fn hear(&mut self, event: Event<'_>, frames: &Frames) {
        match (event, self.tasks.last_mut()) {
            _ if self.to.is_none() && self.reel.strong_count() == 0 => {}
            (Event::TaskDone(task), _) => self.tasks.push((card(task, frames), frames.next_id())),
            (Event::FrameAdded(id), Some((card, _))) if card.made.len() < MOST_MADE => {
                card.made.push(frames[id].body().title());
            }
            (Event::Standing(agenda), Some(_)) => self.end_round(agenda),
            _ => {}
        }
    }

    fn end_round(&mut self, agenda: &Agenda) {
        let waiting = agenda.waiting(MOST_WAITING).iter().map(|task| card(task, agenda.frames())).collect();
        let (tasks, best) = (std::mem::take(&mut self.tasks), self.best(agenda.frames()));
        let round = Round { tasks, waiting: (waiting, agenda.progress().waiting), best };
        if let Some(Recorder { title, reels }) = self.to.take() {
            let reel = Arc::new(Reel { title, rounds: Mutex::new([round].into()), is_over: false.into() });
            self.reel = Arc::downgrade(&reel);
            reels.try_send(reel).ok();
        } else if let Some(reel) = self.reel.upgrade() {
            let mut rounds = reel.rounds();
            rounds.truncate(MOST_ROUNDS - 1);
            rounds.push_back(round);
        }
    }

    fn best(&mut self, frames: &Frames) -> Vec<Entry> {
        // Worth says what deserves more work. Where an engine also says which frame fits best, that one comes first.
        let rank = |frame: &Frame| {
            let measure = |name| if let Some(Slot::Number(value)) = frame.body().slot(name) { value } else { 0.0 };
            [f64::from(frame.body().kind() == self.shown), measure("stage"), measure("leading"), frame.worth]
        };
        let found = frames.iter().filter(|(_, frame)| frame.provenance.heuristic.is_some());
        let mut found = Vec::from_iter(found.map(|(id, frame)| (rank(frame), id)));
        let order = |a: &([f64; 4], FrameId), b: &([f64; 4], FrameId)| b.partial_cmp(a).unwrap_or(Equal);
        if found.len() > MOST_LISTED {
            found.select_nth_unstable_by(MOST_LISTED, order);
            found.truncate(MOST_LISTED);
        }
        found.sort_unstable_by(order);
        let entry = |(_, id)| {
            let derivation = self.known.remove(&id).unwrap_or_else(|| frames.derivation(id).into());
            Entry { id, worth: frames[id].worth, title: frames[id].body().title(), derivation }
        };
        let best = Vec::from_iter(found.into_iter().map(entry));
        self.known = best.iter().map(|entry| (entry.id, entry.derivation.clone())).collect();
        best
    }
}

impl Drop for Take {
    fn drop(&mut self) {
        self.reel.upgrade().inspect(|reel| reel.is_over.store(true, Ordering::Release));
    }
}

/// The thread that shows what is recorded. It takes the terminal only once there is something to show.
pub struct Audience {
    thread: JoinHandle<Result<()>>,
    is_dismissed: Arc<AtomicBool>,
    is_waited_for: Arc<AtomicBool>,
}

impl Audience {
    /// Fails if there is no terminal.
    pub fn gather(title: String, control: Control) -> Result<(Self, Recorder)> {
        Screen::check()?;
        let (sender, reels) = mpsc::sync_channel(MOST_SEARCHES);
        let (is_dismissed, is_waited_for) = <(Arc<AtomicBool>, Arc<AtomicBool>)>::default();
        let flags = (is_dismissed.clone(), is_waited_for.clone());
        let thread = thread::spawn(move || {
            if attend(reels, &control, &flags.0)? == Exit::Left && !flags.1.load(Ordering::Relaxed) {
                writeln!(io::stderr(), "The search goes on. Ctrl-C stops it with the best result so far.").ok();
            }
            Ok(())
        });
        Ok((Self { thread, is_dismissed, is_waited_for }, Recorder { title, reels: sender }))
    }

    /// Waits until the user leaves the view, or closes it `at_once`. Every recorder must have been dropped.
    pub fn close(self, at_once: bool) -> Result<()> {
        self.is_waited_for.store(true, Ordering::Relaxed);
        self.is_dismissed.store(at_once, Ordering::Relaxed);
        // A fault in the view has been reported, and must not cost the result.
        self.thread.join().unwrap_or(Ok(()))
    }
}

fn attend(reels: Receiver<Arc<Reel>>, control: &Control, is_dismissed: &AtomicBool) -> Result<Exit> {
    let Ok(first) = reels.recv() else { return Ok(Exit::Dismissed) };
    let is_over = || control.halted().is_some() || is_dismissed.load(Ordering::Relaxed);
    let exit = View::new(1.0).run(&mut Replay::new(first, reels), &mut Screen::open()?, &is_over);
    if exit == Exit::Interrupted {
        control.interrupt.store(true, Ordering::Relaxed);
    }
    Ok(exit)
}
