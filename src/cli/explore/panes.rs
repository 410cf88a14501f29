//! The explorer's own panes in the live view: the family tree, the conjectures, and one frame in full.

use std::collections::{BTreeMap, BTreeSet};

use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Clear, List, ListState, Paragraph, Wrap};

use super::watch::{Subject, pane, safe};
use crate::agenda::{Agenda, Listener, Stop};
use crate::concepts::Exploration;
use crate::concepts::display::{Names, Writer, label};
use crate::frames::FrameId;

/// How many of the best concepts and conjectures are listed. The tree has their forebears too.
const LISTED: usize = 150;
const LISTED_REFUTED: usize = 20;
const LONGEST_NAME: usize = 60;

/// A list in which one frame is picked.
#[derive(Default)]
struct Rows {
    rows: Vec<(FrameId, Line<'static>)>,
    /// The frame that the user has moved to. Until then the pane chooses.
    chosen: Option<FrameId>,
    state: ListState,
}

/// What lies over the panes.
enum Overlay {
    /// A frame in full, and how far it is scrolled.
    Sheet(String, u16),
    /// The name being typed for a concept.
    Naming(FrameId, String),
}

pub struct Panes<'a> {
    exploration: &'a mut Exploration,
    names: Names,
    tree: Rows,
    conjectures: Rows,
    is_on_tree: bool,
    overlay: Option<Overlay>,
}

impl Rows {
    fn fill(&mut self, rows: Vec<(FrameId, Line<'static>)>, otherwise: Option<FrameId>) {
        let place = |wanted: Option<FrameId>| rows.iter().position(|row| Some(row.0) == wanted);
        self.state.select(place(self.chosen).or(place(otherwise)));
        self.rows = rows;
    }

    fn picked(&self) -> Option<FrameId> {
        Some(self.rows.get(self.state.selected()?)?.0)
    }

    fn shift(&mut self, by: isize) {
        let place = self.state.selected().unwrap_or(0).saturating_add_signed(by).min(self.rows.len().saturating_sub(1));
        self.state.select(Some(place));
        self.chosen = self.picked();
    }

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect, title: &str, has_focus: bool) {
        let list = List::new(self.rows.iter().map(|row| row.1.clone())).block(pane(title, has_focus)).scroll_padding(2);
        let highlight = if has_focus { Style::new().cyan().not_dim().reversed() } else { Style::new() };
        frame.render_stateful_widget(list.highlight_style(highlight), area, &mut self.state);
    }
}

impl<'a> Panes<'a> {
    pub fn new(exploration: &'a mut Exploration) -> Self {
        let (names, tree, conjectures) = (exploration.names(), Rows::default(), Rows::default());
        Self { exploration, names, tree, conjectures, is_on_tree: true, overlay: None }
    }

    fn writer(&self) -> Writer<'_> {
        self.names.as_they_stand(self.agenda().frames())
    }

    /// The concepts under those that they were made from, in the order in which they were made.
    fn family_tree(&self, best: &[(FrameId, f64)]) -> Vec<(FrameId, Line<'static>)> {
        let (frames, writer) = (self.agenda().frames(), self.writer());
        let parent = |id: &FrameId| {
            let parents = frames[*id].provenance.parents.iter();
            parents.copied().find(|&parent| writer.is_concept(parent))
        };
        let mut children: BTreeMap<Option<FrameId>, BTreeSet<FrameId>> = BTreeMap::new();
        for id in best.iter().take(LISTED).map(|&(id, _)| id).chain(self.tree.chosen) {
            for forebear in std::iter::successors(Some(id), parent) {
                children.entry(parent(&forebear)).or_default().insert(forebear);
            }
        }
        let mut rows = Vec::new();
        let roots = children.get(&None).into_iter().flatten().rev();
        let mut open: Vec<(FrameId, String, &str)> = roots.map(|&id| (id, String::new(), "")).collect();
        while let Some((id, trunk, twig)) = open.pop() {
            let mut spans = vec![format!("{:4.0} ", frames[id].worth).cyan(), format!("{trunk}{twig}").dark_gray()];
            spans.extend(match writer.name(id) {
                Some(name) => [safe(name).bold(), safe(format!("  {}", writer.definition(id))).dim()],
                None => [Span::raw(format!("{} ", label(id))).dim(), safe(writer.definition(id))],
            });
            rows.push((id, Line::from(spans)));
            let trunk = trunk
                + match twig {
                    "├ " => "│ ",
                    "└ " => "  ",
                    _ => "",
                };
            let below = children.get(&Some(id)).into_iter().flatten().rev().enumerate();
            open.extend(below.map(|(place, &child)| (child, trunk.clone(), if place == 0 { "└ " } else { "├ " })));
        }
        rows
    }

    fn key_in_overlay(&mut self, overlay: Overlay, code: KeyCode) -> Option<Overlay> {
        match (overlay, code) {
            (_, KeyCode::Esc) | (Overlay::Sheet(..), KeyCode::Enter | KeyCode::Char('q')) => None,
            (Overlay::Sheet(text, at), _) => {
                let at = at.saturating_add_signed(movement(code).unwrap_or(0) as i16).min(text.lines().count() as u16);
                Some(Overlay::Sheet(text, at))
            }
            (Overlay::Naming(id, name), KeyCode::Enter) => {
                self.exploration.name(id, &name);
                None
            }
            (Overlay::Naming(id, mut name), _) => {
                match code {
                    KeyCode::Char(typed) if name.chars().count() < LONGEST_NAME => name.push(typed),
                    KeyCode::Backspace => drop(name.pop()),
                    _ => {}
                }
                Some(Overlay::Naming(id, name))
            }
        }
    }
}

fn movement(code: KeyCode) -> Option<isize> {
    match code {
        KeyCode::Up | KeyCode::Char('k') => Some(-1),
        KeyCode::Down | KeyCode::Char('j') => Some(1),
        KeyCode::PageUp => Some(-10),
        KeyCode::PageDown => Some(10),
        _ => None,
    }
}

impl Subject for Panes<'_> {
    fn agenda(&self) -> &Agenda {
        self.exploration.agenda()
    }

    fn round(&mut self, listener: &mut Listener<'_>) -> Option<Stop> {
        self.exploration.round(listener)
    }

    fn refresh(&mut self) {
        self.names.writer(self.exploration.agenda().frames());
        let ([concepts, standing, refuted], writer) = (self.exploration.ranked(), self.writer());
        let stated = |&(id, worth): &(FrameId, f64)| {
            let standing = safe(format!("  {}", writer.standing(id).unwrap_or_default()));
            let standing = if writer.is_refuted(id) { standing.red() } else { standing.dim() };
            (id, Line::from_iter([format!("{worth:4.0} ").cyan(), safe(writer.title(id)), standing]))
        };
        let mut listed = Vec::from_iter(standing.iter().take(LISTED).chain(refuted.iter().take(LISTED_REFUTED)));
        listed.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (tree, conjectures) = (self.family_tree(&concepts), Vec::from_iter(listed.into_iter().map(stated)));
        let newest = |rows: &[(FrameId, Line<'_>)]| rows.iter().map(|row| row.0).max();
        let (newest_concept, newest_conjecture) = (newest(&tree), newest(&conjectures));
        self.tree.fill(tree, newest_concept);
        self.conjectures.fill(conjectures, newest_conjecture);
    }

    fn words(&self, id: FrameId) -> (String, String) {
        let writer = self.writer();
        (
            writer.name(id).map_or_else(|| format!("{}: {}", label(id), writer.title(id)), str::to_owned),
            writer.title(id),
        )
    }

    fn reason(&self, sentence: &str) -> String {
        self.writer().reason(sentence)
    }

    fn draw(&mut self, frame: &mut Frame<'_>, area: Rect) {
        // With room for one list only, it is the one that has the keys.
        let shares = match (area.height >= 12, self.is_on_tree) {
            (true, _) => [Fill(3), Fill(2)],
            (false, true) => [Fill(1), Length(0)],
            (false, false) => [Length(0), Fill(1)],
        };
        let [tree, conjectures] = Layout::vertical(shares).areas(area);
        self.tree.draw(frame, tree, "Concepts", self.is_on_tree);
        self.conjectures.draw(frame, conjectures, "Conjectures", !self.is_on_tree);
        let whole = frame.area().inner(Margin::new(0, 1));
        let (area, content) = match &self.overlay {
            None => return,
            Some(Overlay::Sheet(text, at)) => {
                let lines = Vec::from_iter(text.lines().map(|line| Line::from(safe(line))));
                (whole, Paragraph::new(lines).wrap(Wrap { trim: false }).scroll((*at, 0)).block(pane("Frame", true)))
            }
            Some(Overlay::Naming(id, name)) => {
                let title = format!("Name for {}", self.writer().title(*id));
                (
                    whole.centered(Length(70), Length(3)),
                    Paragraph::new(safe(format!("{name}▏"))).block(pane(&title, true)),
                )
            }
        };
        frame.render_widget(Clear, area);
        frame.render_widget(content, area);
    }

    fn key(&mut self, key: KeyEvent) -> bool {
        if let Some(overlay) = self.overlay.take() {
            self.overlay = self.key_in_overlay(overlay, key.code);
            return true;
        }
        let rows = if self.is_on_tree { &mut self.tree } else { &mut self.conjectures };
        match (key.code, rows.picked(), movement(key.code)) {
            (_, _, Some(by)) => rows.shift(by),
            (KeyCode::Tab, ..) => self.is_on_tree = !self.is_on_tree,
            (KeyCode::Esc, ..) => rows.chosen = None,
            (KeyCode::Enter, Some(id), _) => {
                self.overlay = Some(Overlay::Sheet(self.exploration.sheet(id).to_string(), 0))
            }
            (KeyCode::Char('n'), Some(id), _) if self.is_on_tree => {
                self.overlay = Some(Overlay::Naming(id, String::new()))
            }
            (KeyCode::Char('b'), Some(id), _) => {
                rows.chosen = Some(id);
                self.exploration.boost(id);
            }
            _ => return false,
        }
        true
    }

    fn hints(&self) -> (&'static [(&'static str, &'static str)], bool) {
        match self.overlay {
            None => (
                &[("↑↓", "pick"), ("enter", "open"), ("n", "name"), ("b", "boost"), ("tab", "pane"), ("esc", "follow")],
                false,
            ),
            Some(Overlay::Sheet(..)) => (&[("esc", "close"), ("↑↓", "scroll")], true),
            Some(Overlay::Naming(..)) => (&[("enter", "keep the name"), ("esc", "cancel")], true),
        }
    }
}
