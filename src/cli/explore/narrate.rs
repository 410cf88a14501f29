//! The default view: discoveries as they happen, and then the best of them.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::time::Instant;

use super::Session;
use crate::agenda::{Event, Progress, Stop};
use crate::concepts::Exploration;
use crate::concepts::display::{ConceptReport, ConjectureReport, Report, Sign, Writer, grouped, label};
use crate::frames::{FrameId, Frames};

/// The worths at which a concept, a conjecture and a refutation are news. Names play no part.
const NOTABLE_CONCEPT: f64 = 440.0;
const NOTABLE_CONJECTURE: f64 = 585.0;
const NOTABLE_REFUTATION: f64 = 330.0;
/// The same for what has come back from the law finder.
const NOTABLE_FORMULA: f64 = 490.0;
const SHOWN: usize = 30;
/// The length of the lesser lists.
const FEW: usize = 5;

/// What the reader has been told so far.
#[derive(Default)]
struct Story {
    frames: BTreeSet<FrameId>,
    signs: BTreeSet<Sign>,
    /// The task in hand, and the last one whose reason was given.
    task: u64,
    last_told: u64,
}

impl Story {
    /// The frame that an event brings news of, if any. A conjecture is news when it is stated or refuted, or if it has
    /// come to matter by the time that its attacks end. A formula from the law finder waits for that.
    fn news(&self, event: &Event<'_>, frames: &Frames, writer: Writer<'_>) -> Option<FrameId> {
        let (id, least) = match *event {
            Event::FrameAdded(id) if writer.is_concept(id) => (id, NOTABLE_CONCEPT),
            Event::FrameAdded(id) if !writer.is_from_law_finder(id) => (id, NOTABLE_CONJECTURE),
            Event::TaskDone(task) if task.rule.action() == "attack" && writer.is_settled(task.frame) => {
                let (id, is_told) = (task.frame, self.frames.contains(&task.frame));
                match writer.is_refuted(id) {
                    true => (id, if is_told { 0.0 } else { NOTABLE_REFUTATION }),
                    false if is_told || writer.is_scantly_tested(id) => return None,
                    false if writer.is_from_law_finder(id) => (id, NOTABLE_FORMULA),
                    false => (id, NOTABLE_CONJECTURE),
                }
            }
            _ => return None,
        };
        (frames[id].worth >= least).then_some(id)
    }

    /// The lines for an event, with each id and sign explained at its first use.
    fn tell(&mut self, event: &Event<'_>, frames: &Frames, writer: Writer<'_>) -> Option<String> {
        if let Event::TaskDone(task) = event {
            self.task = task.number;
        }
        let (id, mut text) = (self.news(event, frames, writer)?, String::new());
        let origin = &frames[id].provenance;
        if std::mem::replace(&mut self.last_told, self.task) != self.task {
            let back = if origin.task == self.task { String::new() } else { format!("Back to task {}: ", origin.task) };
            writeln!(text, "task {:<6}{back}{}", self.task, writer.reason(&origin.reason)).ok();
        }
        write!(text, "{:13}→ {}", "", headline(id, writer)).ok();
        self.frames.insert(id);
        while let Some(cited) = writer.cited(&text).into_iter().find(|&cited| self.frames.insert(cited)) {
            write!(text, "\n{:15}[{}: {}]", "", label(cited), writer.definition(cited)).ok();
        }
        for sign in writer.signs() {
            if sign.is_in(&text) && self.signs.insert(sign.clone()) {
                write!(text, "\n{:15}[{sign}]", "").ok();
            }
        }
        Some(text)
    }
}

/// What was found, in one line.
fn headline(id: FrameId, writer: Writer<'_>) -> String {
    let (title, standing) = (writer.title(id), writer.standing(id).unwrap_or_default());
    match () {
        () if writer.is_refuted(id) => format!("False: {title} ({standing})."),
        () if writer.is_growth_rate(id) => format!("Growth rate: {title} ({standing})."),
        () if !writer.is_concept(id) => format!("Conjecture: {title} ({standing})."),
        () if writer.name(id).is_some() => title,
        () => format!("{}: {title}", label(id)),
    }
}

/// Runs the search with a line on standard error each second, for logs.
pub fn log(exploration: &mut Exploration) -> Stop {
    let (start, mut logged) = (Instant::now(), 0);
    exploration.run(&mut |event, frames| {
        if let Event::RoundDone(Progress { tasks, work, waiting, .. }) = event
            && start.elapsed().as_secs() > logged
        {
            logged = start.elapsed().as_secs();
            let line =
                format!("seconds={logged} tasks={tasks} work={work} waiting={waiting} frames={}", frames.next_id().0);
            writeln!(io::stderr(), "{line}").ok();
        }
    })
}

/// Runs the search, and if `aloud` tells of it.
pub fn run(exploration: &mut Exploration, session: &Session, aloud: bool) -> Stop {
    if !aloud || session.flags.quiet || session.flags.json {
        return exploration.run(&mut session.progress("no frame"));
    }
    let (mut names, mut story, mut is_heard) = (exploration.names(), Story::default(), true);
    loop {
        let known_rules = exploration.learned().len();
        let stop = exploration.round(&mut |event, frames| {
            if let Some(text) = story.tell(&event, frames, names.writer(frames)) {
                is_heard &= session.say(&text).is_ok();
            }
        });
        for rule in &exploration.learned()[known_rules..] {
            let why = rule.because.replace("{name}", &format!("every {} that suits", rule.on));
            is_heard &=
                session.say(&format!("task {:<6}{why}\n{:13}→ New heuristic: {}", story.task, "", rule.name)).is_ok();
        }
        // With nobody reading, only a run that is being saved has a reason to go on.
        if let Some(stop) = stop.or((!is_heard && session.flags.out.is_none()).then_some(Stop::Interrupted)) {
            return stop;
        }
    }
}

fn concept_line(concept: &ConceptReport) -> String {
    let name = concept.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    let values = concept.first_values(7).map(|values| format!("  [{values}, …]")).unwrap_or_default();
    format!("{:5.0}  {:7}{name}{}{values}", concept.worth, concept.id, concept.definition)
}

fn conjecture_line(conjecture: &ConjectureReport) -> String {
    let ConjectureReport { interest, id, statement, standing, .. } = conjecture;
    let name = conjecture.name.map(|name| format!(" [{name}]")).unwrap_or_default();
    format!("{interest:5.0}  {id:7}{statement}{name} ({standing})")
}

/// The closing lists.
pub fn summary(report: &Report) -> String {
    let ending = match report.stop {
        Stop::Finished => "No task was left",
        Stop::Budget => "The budget was spent",
        Stop::TimeLimit => "The time limit was reached",
        Stop::Interrupted => "The run was stopped",
    };
    let (tasks, made) = (grouped(report.tasks), grouped(report.concepts_made.into()));
    let mut text = format!("\n{ending} after {tasks} tasks, which made {made} concepts.\n");
    let learned =
        report.heuristics.iter().filter(|rule| rule.learned).map(|rule| format!("{:5.0}  {}", rule.worth, rule.name));
    let lists: [(&str, Vec<String>); 6] = [
        ("Best concepts", report.invented().take(SHOWN).map(concept_line).collect()),
        ("Best conjectures", report.conjectures.iter().take(SHOWN).map(conjecture_line).collect()),
        ("Closed forms, by way of the law finder", report.closed_forms().take(FEW).map(conjecture_line).collect()),
        (
            "Growth rates, by way of the law finder",
            report.approximations.iter().take(FEW).map(conjecture_line).collect(),
        ),
        ("Refuted", report.refuted.iter().take(FEW).map(conjecture_line).collect()),
        ("Learned heuristics", learned.take(FEW).collect()),
    ];
    for (heading, lines) in lists.iter().filter(|(_, lines)| !lines.is_empty()) {
        write!(text, "\n{heading}\n{}\n", lines.join("\n")).ok();
    }
    let signs =
        Vec::from_iter(report.notation.iter().filter(|sign| sign.is_in(&text)).map(|sign| format!("  {sign}\n")));
    if !signs.is_empty() {
        write!(text, "\nNotation\n{}", signs.concat()).ok();
    }
    text
}
