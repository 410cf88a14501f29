//! The progress bar. It appears on a terminal once a run has lasted long enough to need one.

use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Session;
use crate::agenda::Event;
use crate::frames::{FrameId, Frames};
use crate::text::printable;

const PATIENCE: Duration = Duration::from_millis(300);
const LENGTH: u64 = 1000;

impl Session {
    /// A listener that draws the bar, and clears it when dropped, or under `--watch` feeds the live view. It shows the
    /// worthiest frames of kind `shown`.
    pub fn progress(&self, shown: &'static str) -> impl FnMut(Event<'_>, &Frames) + use<> {
        let (start, deadline, quiet) = (Instant::now(), self.control.deadline, self.flags.quiet);
        let mut bar: Option<ProgressBar> = None;
        let mut best: Option<FrameId> = None;
        let mut recorder = self.flags.recorder.as_ref().map(|recorder| recorder.listener(shown));
        move |event, frames| match event {
            _ if let Some(record) = &mut recorder => record(event, frames),
            Event::FrameAdded(id) if frames[id].body().kind() == shown => {
                best = best.filter(|&best| frames[best].worth > frames[id].worth).or(Some(id));
            }
            Event::RoundDone(progress) if !quiet && start.elapsed() > PATIENCE => {
                let by_clock = deadline.map(|deadline| start.elapsed().div_duration_f64(deadline - start));
                let spent = progress.spent.unwrap_or(0.0).max(by_clock.unwrap_or(0.0));
                let bar = bar.get_or_insert_with(new_bar);
                let title = best.map(|id| printable(&frames[id].body().title())).unwrap_or_default();
                bar.set_message(format!("{} tasks  {title}", progress.tasks));
                bar.set_position((spent * LENGTH as f64) as u64);
            }
            _ => {}
        }
    }
}

fn new_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {wide_msg}").expect("the template is valid");
    ProgressBar::new(LENGTH).with_style(style).with_finish(ProgressFinish::AndClear)
}
