//! The default view: discoveries as they happen, and then the best of them.

use std::fmt::Write as _;
use std::io::{self, Write as _};
use std::time::Instant;

use super::Session;
use crate::agenda::{Event, Progress, Stop};
use crate::concepts::Exploration;
use crate::concepts::display::{ConceptReport, ConjectureReport, Report, Sign, Writer, grouped, label};
use crate::frames::{FrameId, Frames};

/// The worths at which a concept, a conjecture and a refutation are news. Names play no part.
const NOTABLE_CONCEPT: f64 = 380.0;
const NOTABLE_CONJECTURE: f64 = 540.0;
const NOTABLE_REFUTATION: f64 = 330.0;
/// The same for what has come back from the law finder.
const NOTABLE_FORMULA: f64 = 450.0;
const SHOWN: usize = 30;
/// The length of the lesser lists.
const FEW: usize = 5;

/// The frame that an event brings news of, if any: a new concept, or a conjecture whose attacks have ended.
fn news(event: &Event<'_>, frames: &Frames, writer: Writer<'_>) -> Option<FrameId> {
    let (id, least) = match *event {
        Event::FrameAdded(id) if writer.is_refuted(id).is_none() => (id, NOTABLE_CONCEPT),
        Event::TaskDone(task) if task.rule.action() == "attack" && writer.is_settled(task.frame) => {
            match (writer.is_refuted(task.frame)?, writer.is_approximation(task.frame)) {
                (true, _) => (task.frame, NOTABLE_REFUTATION),
                (false, Some(_)) => (task.frame, NOTABLE_FORMULA),
                (false, None) => (task.frame, NOTABLE_CONJECTURE),
            }
        }
        _ => return None,
    };
    (frames[id].worth >= least).then_some(id)
}

/// What was found, in one line.
fn headline(id: FrameId, writer: Writer<'_>) -> String {
    let (title, standing) = (writer.title(id), writer.standing(id).unwrap_or_default());
    match writer.is_refuted(id) {
        Some(true) => format!("False: {title} ({standing})."),
        Some(false) if writer.is_approximation(id) == Some(true) => format!("Growth rate: {title} ({standing})."),
        Some(false) => format!("Conjecture: {title} ({standing})."),
        None if writer.name(id).is_some() => title,
        None => format!("{}: {title}", label(id)),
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
    let (mut names, mut task_number, mut last_told, mut is_heard) = (exploration.names(), 0, 0, true);
    let mut explained: Vec<Sign> = Vec::new();
    loop {
        let known_rules = exploration.learned().len();
        let stop = exploration.round(&mut |event, frames| {
            let writer = names.writer(frames);
            if let Event::TaskDone(task) = event {
                task_number = task.number;
            }
            let Some(id) = news(&event, frames, writer) else { return };
            let mut text = String::new();
            if std::mem::replace(&mut last_told, task_number) != task_number {
                writeln!(text, "task {task_number:<6}{}", writer.reason(&frames[id].provenance.reason)).ok();
            }
            write!(text, "{:13}→ {}", "", headline(id, writer)).ok();
            for sign in writer.signs() {
                if sign.is_in(&text) && !explained.contains(&sign) {
                    write!(text, "\n{:15}[{sign}]", "").ok();
                    explained.push(sign);
                }
            }
            is_heard &= session.say(&text).is_ok();
        });
        for rule in &exploration.learned()[known_rules..] {
            let text = format!(
                "task {task_number:<6}A sequence of rules keeps paying.\n{:13}→ New heuristic: {}",
                "", rule.name
            );
            is_heard &= session.say(&text).is_ok();
        }
        // With nobody reading, only a run that is being saved has a reason to go on.
        if let Some(stop) = stop.or((!is_heard && session.flags.out.is_none()).then_some(Stop::Interrupted)) {
            return stop;
        }
    }
}

fn concept_line(concept: &ConceptReport) -> String {
    let name = concept.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    let values = concept.examples.as_array().filter(|_| matches!(concept.kind, "number-set" | "number-function"));
    let first = |values: &Vec<serde_json::Value>| {
        let shown: Vec<String> =
            values.iter().take(7).map(|value| value.as_u64().map_or("–".into(), |n| n.to_string())).collect();
        format!("  [{}, …]", shown.join(", "))
    };
    format!(
        "{:5.0}  {:7}{name}{}{}",
        concept.worth,
        concept.id,
        concept.definition,
        values.map(first).unwrap_or_default()
    )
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
    let of_numbers = report.concepts.iter().filter(|concept| !concept.given && concept.kind.starts_with("number"));
    let learned =
        report.heuristics.iter().filter(|rule| rule.learned).map(|rule| format!("{:5.0}  {}", rule.worth, rule.name));
    let closed = report.conjectures.iter().filter(|it| it.law_finder.is_some());
    let lists: [(&str, Vec<String>); 6] = [
        ("Best concepts", of_numbers.take(SHOWN).map(concept_line).collect()),
        ("Best conjectures", report.conjectures.iter().take(SHOWN).map(conjecture_line).collect()),
        ("Closed forms, by way of the law finder", closed.take(FEW).map(conjecture_line).collect()),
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
