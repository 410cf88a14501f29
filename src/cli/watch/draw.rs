//! The panes that every watched run has.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Padding, Paragraph, Wrap};

use super::scene::{Card, Scene};
use super::view::{Source, View};
use crate::agenda::Stop;
use crate::text::printable;

/// From this width the task and the agenda stand left of the command's panes. Below it they stand above them.
const WIDE: u16 = 90;
/// Below this width they are stacked too, and below this height the agenda then gives way.
const NARROW: u16 = 60;
const TALL: u16 = 20;
const HINTS: [(&str, &str); 4] = [("q", "quit"), ("space", "pause"), ("s", "step"), ("+ -", "speed")];

/// Text from a run or a user, made safe to show.
pub fn safe(text: impl AsRef<str>) -> Span<'static> {
    Span::raw(printable(text.as_ref()))
}

/// A titled box. The one that has the keys is brighter.
pub fn pane(title: &str, has_focus: bool) -> Block<'static> {
    let border = Style::new().fg(if has_focus { Color::Cyan } else { Color::DarkGray });
    let title = safe(format!(" {title} ")).fg(Color::Reset).bold();
    Block::bordered().border_type(BorderType::Rounded).border_style(border).padding(Padding::horizontal(1)).title(title)
}

pub(super) fn all(frame: &mut Frame<'_>, view: &View, scene: &Scene, source: &mut impl Source) {
    let hints = hint_lines(source, frame.area().width);
    let footer = Length((hints.len() as u16).min(1 + frame.area().height / 8));
    let [header, body, footer] = Layout::vertical([Length(1), Fill(1), footer]).areas(frame.area());
    let [in_hand, agenda, own] = if body.width >= WIDE {
        let [left, own] = Layout::horizontal([Percentage(38), Fill(1)]).areas(body);
        let [in_hand, agenda] = Layout::vertical([Length(11.min(body.height / 2)), Fill(1)]).areas(left);
        [in_hand, agenda, own]
    } else if body.width >= NARROW {
        let [top, own] = Layout::vertical([Length(11.min(body.height * 3 / 7)), Fill(1)]).areas(body);
        let [in_hand, agenda] = Layout::horizontal([Fill(1), Fill(1)]).areas(top);
        [in_hand, agenda, own]
    } else {
        let agenda = if body.height >= TALL { 6 } else { 0 };
        Layout::vertical([Length(6.min(body.height / 2)), Length(agenda), Fill(1)]).areas(body)
    };
    frame.render_widget(status(view, scene), header);
    draw_in_hand(frame, in_hand, scene.in_hand.as_ref());
    draw_agenda(frame, agenda, &scene.waiting);
    source.draw(frame, own);
    frame.render_widget(Paragraph::new(hints), footer);
}

/// The keys and what they do, on as many lines as they need.
fn hint_lines(source: &impl Source, width: u16) -> Vec<Line<'static>> {
    let (own_hints, is_modal) = source.hints();
    let mut lines: Vec<Line<'static>> = Vec::new();
    for (key, does) in HINTS.iter().filter(|_| !is_modal).chain(own_hints) {
        let hint = Line::from_iter([format!(" {key}").cyan(), format!(" {does} ").into()]);
        match lines.last_mut().filter(|line| line.width() + hint.width() <= width.into()) {
            Some(line) => line.spans.extend(hint.spans),
            None => lines.push(hint),
        }
    }
    lines
}

fn status(view: &View, scene: &Scene) -> Line<'static> {
    let pace = match (view.ended, view.speed) {
        (Some(Stop::Budget), _) => "budget spent; q shows the result".yellow(),
        (Some(_), _) => "finished; q shows the result".yellow(),
        _ if view.is_paused => "paused".yellow(),
        (_, f64::INFINITY) => "full speed".green(),
        (_, speed) => format!("{speed} a second").green(),
    };
    Line::from_iter([safe(format!(" {} ", scene.title)).bold(), format!(" {}  ", scene.count).into(), pace])
}

fn draw_in_hand(frame: &mut Frame<'_>, area: Rect, task: Option<&Card>) {
    let Some(task) = task else { return frame.render_widget(pane("Task in hand", false), area) };
    let mut lines = vec![Line::from_iter([task.action.yellow().bold(), " ".into(), safe(&task.words).bold()])];
    lines.extend(task.reasons.iter().map(|reason| Line::from(safe(reason))));
    lines.extend(task.made.iter().map(|made| Line::from(safe(format!("→ {made}")).green())));
    if task.made.is_empty() {
        lines.push("→ nothing new".dark_gray().into());
    }
    let block = pane(&format!("Task in hand: {}", task.number), false);
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }).block(block), area);
}

fn draw_agenda(frame: &mut Frame<'_>, area: Rect, waiting: &[Card]) {
    let mut lines = Vec::new();
    for task in waiting {
        let priority = format!("{:.0} ", task.priority).cyan();
        lines.push(Line::from_iter([priority, task.action.yellow(), " ".into(), safe(&task.words)]));
        lines.extend(task.reasons.iter().map(|reason| Line::from(safe(reason).dim())));
    }
    frame.render_widget(Paragraph::new(lines).wrap(Wrap { trim: true }).block(pane("Agenda", false)), area);
}
