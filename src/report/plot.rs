//! Points and lines on two axes, as SVG. The colours are those of Okabe and Ito (2008), which colour-blind readers can
//! tell apart, and each series has its own shape as well, for printing in grey.

use std::collections::BTreeMap;
use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

use super::axis::{Axis, Kind};
use super::markup::{Figure, escaped, svg};
use crate::text::shortened;

const COLOURS: [&str; 7] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"];
/// Outlines about the pen: a disc, a triangle, a square, a diamond, and a triangle on its point.
const SHAPES: [&str; 5] = [
    "m-3.4 0a3.4 3.4 0 1 0 6.8 0a3.4 3.4 0 1 0-6.8 0",
    "m0-4.5l4 7h-8z",
    "m-3-3h6v6h-6z",
    "m0-4.2l4.2 4.2-4.2 4.2-4.2-4.2z",
    "m0 4.5l4-7h-8z",
];
const CROSS: &str = "m-3.5-3.5l7 7m0-7l-7 7";
const WIDTH: f64 = 460.0;
/// The edges of the frame. The left one moves with the labels.
const TOP: f64 = 10.0;
const BOTTOM: f64 = 280.0;
const RIGHT: f64 = WIDTH - 22.0;
/// About the width of a character.
pub const LETTER: f64 = 7.6;
/// The most series that a legend names.
const MOST_NAMED: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// Points in the colour and shape with this number.
    Dots(usize),
    /// Grey crosses, for rows that do not belong.
    Crosses,
    /// White discs, which show on a bar.
    Median,
    /// A line of this colour, or a grey one. It does not widen the axes.
    Curve(Option<usize>),
    /// A dashed line, such as a boundary. It does not widen the axes either.
    Rule,
    /// A bar of this colour and width, from the first point to the last.
    Bar(usize, f64),
}

#[derive(Clone)]
pub struct Series {
    /// Its name in the legend, unless that is empty.
    pub name: String,
    pub mark: Mark,
    pub points: Vec<[f64; 2]>,
    /// How solid each point is, from 0 to 1. With none, all are solid.
    pub strengths: Vec<f64>,
}

impl Series {
    pub fn new(name: &str, mark: Mark, points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self { name: name.to_owned(), mark, points: points.into_iter().collect(), strengths: Vec::new() }
    }
}

#[derive(Clone)]
pub struct Plot {
    /// The title and the kind of the horizontal axis, and of the vertical one.
    pub axes: [(String, Kind); 2],
    pub series: Vec<Series>,
}

fn colour(number: usize) -> &'static str {
    COLOURS[number % COLOURS.len()]
}

/// The attributes and the outline of a point.
fn glyph(mark: Mark) -> (String, &'static str) {
    match mark {
        Mark::Dots(number) => (format!(r#"fill="{}""#, colour(number)), SHAPES[number % SHAPES.len()]),
        Mark::Median => (r##"fill="#fff" stroke="#1b2026""##.to_owned(), SHAPES[0]),
        _ => (r##"fill="none" stroke="#56606b" stroke-width="1.5""##.to_owned(), CROSS),
    }
}

impl Plot {
    pub fn figure(&self, name: String, caption: String) -> Figure {
        let spanning = self.series.iter().filter(|series| !matches!(series.mark, Mark::Curve(_) | Mark::Rule));
        let points: Vec<&[f64; 2]> = spanning.flat_map(|series| &series.points).filter(|at| is_finite(at)).collect();
        let [across, up] =
            [0, 1].map(|side| Axis::over(&points.iter().map(|at| at[side]).collect::<Vec<_>>(), self.axes[side].1));
        let left = 34.0 + LETTER * up.ticks().iter().map(|(_, label)| label.width()).max().unwrap_or(0).max(3) as f64;
        let (width, height) = (RIGHT - left, BOTTOM - TOP);

        let mut out = self.frame(&across, &up, left);
        // The inner picture clips curves to the frame.
        write!(out, r#"<svg x="{left:.1}" y="{TOP}" width="{width:.1}" height="{height}">"#).ok();
        let pixel = |[x, y]: [f64; 2]| {
            [across.place(x).clamp(-9.0, 9.0) * width, (1.0 - up.place(y)).clamp(-9.0, 9.0) * height]
        };
        let (curves, others): (Vec<&Series>, _) =
            self.series.iter().partition(|own| matches!(own.mark, Mark::Curve(_)));
        let is_crowded = points.len() > 400;
        let order = if is_crowded { [others, curves] } else { [curves, others] };
        order.iter().flatten().for_each(|series| draw(&mut out, series, &pixel, is_crowded));
        out += "</svg>\n";
        let end = self.legend(&mut out);
        Figure { svg: svg(WIDTH, end, &caption, &out), name, caption, is_tree: false }
    }

    /// The grid, the ticks' labels and the axes' titles.
    fn frame(&self, across: &Axis, up: &Axis, left: f64) -> String {
        let (mut grid, mut labels) = (String::new(), String::new());
        for (place, label) in across.ticks() {
            let x = left + place * (RIGHT - left);
            write!(grid, "M{x:.1} {TOP}V{BOTTOM}").ok();
            write!(labels, r#"<text x="{x:.1}" y="{}" text-anchor="middle">{label}</text>"#, BOTTOM + 18.0).ok();
        }
        for (place, label) in up.ticks() {
            let y = BOTTOM - place * (BOTTOM - TOP);
            write!(grid, "M{left:.1} {y:.1}H{RIGHT}").ok();
            write!(labels, r#"<text x="{:.1}" y="{y:.1}" dy="4" text-anchor="end">{label}</text>"#, left - 6.0).ok();
        }
        let title = |side: usize, axis: &Axis, room: f64| {
            let text = self.axes[side].0.clone() + if axis.is_log { ", log scale" } else { "" };
            let size = (13.0 * room / (LETTER * text.width() as f64)).min(13.0);
            format!(r#"text-anchor="middle" font-size="{size:.1}">{}</text>"#, escaped(&text))
        };
        format!(
            r##"<path d="{grid}" stroke="#e8ebee"/><path d="M{left:.1} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="#8a949e"/>
<g fill="#56606b" font-size="12">{labels}</g>
<text x="{:.1}" y="{}" {}
<text transform="translate(14 {})rotate(-90)" {}
"##,
            (left + RIGHT) / 2.0,
            BOTTOM + 38.0,
            title(0, across, RIGHT - left),
            (TOP + BOTTOM) / 2.0,
            title(1, up, BOTTOM),
        )
    }

    /// Draws the legend under the frame, and returns the picture's height.
    fn legend(&self, out: &mut String) -> f64 {
        let (mut x, mut y) = (WIDTH, BOTTOM + 40.0);
        let named = self.series.iter().filter(|series| !series.name.is_empty() && !series.points.is_empty());
        for series in named.take(MOST_NAMED) {
            let name = shortened(&series.name, 30);
            let room = 28.0 + LETTER * name.width() as f64;
            if x + room > WIDTH {
                (x, y) = (56.0, y + 19.0);
            }
            let (paint, shape) = glyph(series.mark);
            write!(out, r#"<path {paint} d="M{x:.1} {}{shape}"/>"#, y - 4.0).ok();
            writeln!(out, r#"<text x="{:.1}" y="{y}" font-size="12">{}</text>"#, x + 9.0, escaped(&name)).ok();
            x += room;
        }
        y + 8.0
    }
}

fn is_finite(point: &[f64; 2]) -> bool {
    point.iter().all(|own| own.is_finite())
}

fn draw(out: &mut String, series: &Series, pixel: &dyn Fn([f64; 2]) -> [f64; 2], is_crowded: bool) {
    let pixels = series.points.iter().map(|&point| Some(pixel(point)).filter(|at| is_finite(&point) && is_finite(at)));
    let (stroke, width) = match series.mark {
        Mark::Curve(number) => (number.map_or("#1b2026", colour), 1.4),
        Mark::Rule => ("#56606b", 1.0),
        Mark::Bar(number, width) => (colour(number), width),
        Mark::Dots(_) | Mark::Crosses | Mark::Median => {
            // One path holds all the points of a shade, which keeps the file small.
            let ((paint, shape), mut shades) = (glyph(series.mark), BTreeMap::<u8, String>::new());
            for (place, [x, y]) in pixels.enumerate().filter_map(|(place, at)| Some((place, at?))) {
                let shade = (4.0 * series.strengths.get(place).unwrap_or(&1.0)).round() as u8;
                write!(shades.entry(shade).or_default(), "M{x:.1} {y:.1}{shape}").ok();
            }
            for (shade, path) in shades {
                let opacity = (0.2 + 0.18 * f64::from(shade)) * if is_crowded { 0.7 } else { 1.0 };
                writeln!(out, r#"<path {paint} opacity="{opacity:.2}" d="{path}"/>"#).ok();
            }
            return;
        }
    };
    let (mut path, mut pen) = (String::new(), 'M');
    for at in pixels {
        pen = at.map_or('M', |[x, y]| write!(path, "{pen}{x:.1} {y:.1}").map_or('M', |()| 'L'));
    }
    let dashes = if series.mark == Mark::Rule { r#" stroke-dasharray="5 4""# } else { "" };
    writeln!(out, r#"<path fill="none" stroke="{stroke}" stroke-width="{width:.1}"{dashes} d="{path}"/>"#).ok();
}
