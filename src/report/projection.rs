//! Pictures of classes: the rows in two dimensions, and each column class by class. Many columns are projected on the
//! directions that best set the classes apart (Fisher 1936).

use nalgebra::DMatrix;

use super::axis::{Kind, calls_for_log};
use super::markup::Figure;
use super::plot::{Mark, Plot, Series};
use super::sample::{jitter, title};
use crate::discover::{most_probable, standardised};
use crate::laws::fit::quantiles;
use crate::table::{Cells, Column};
use crate::text::shortened;

/// The most columns that are projected, and that get a profile.
pub const MOST_PROJECTED: usize = 12;
const MOST_PROFILES: usize = 6;
/// The most levels of one category that take part in a projection.
const MOST_LEVELS: usize = 4;

/// Some rows with their classes.
pub struct Classed<'a> {
    /// Their columns, the most telling first.
    pub columns: Vec<&'a Column>,
    /// By class and then by row.
    pub weights: &'a [Vec<f64>],
    /// The chance that each row is in no class.
    pub strays: &'a [f64],
    /// What each class is called, if not by its number.
    pub names: &'a [String],
    /// What ends each caption.
    pub note: String,
}

type Coordinate = (String, Vec<f64>);

impl Classed<'_> {
    fn rows(&self) -> usize {
        self.weights[0].len()
    }

    /// The rows of each class, and last those of none.
    fn members(&self) -> Vec<Vec<usize>> {
        let count = self.weights.len();
        let mut members = vec![Vec::new(); count + 1];
        for row in 0..self.rows() {
            let is_stray = self.strays.get(row).is_some_and(|chance| *chance > 0.5);
            members[if is_stray { count } else { most_probable(self.weights, row) }].push(row);
        }
        members
    }

    fn numbers(&self) -> impl Iterator<Item = (&Column, &Vec<f64>)> {
        self.columns.iter().filter_map(|column| Some((*column, &column.numbers()?.values)))
    }

    pub fn projection(&self) -> Option<Figure> {
        let mut raw = self.numbers().map(|(column, values)| (title(column), values.clone()));
        let (count, members) = (self.weights.len(), self.members());
        let ([(across, x), (up, y)], how) = match (self.numbers().count(), self.columns.len()) {
            (2, _) => ([raw.next()?, raw.next()?], ""),
            (1, 1) => ([raw.next()?, ("spread at random".into(), (0..self.rows()).map(jitter).collect())], ""),
            _ if count == 1 => (self.projected(&members)?, ", in the two directions of most variation"),
            _ => (self.projected(&members)?, ", in the two directions that best set the classes apart"),
        };
        let series = members.iter().enumerate().map(|(class, rows)| {
            let points = rows.iter().map(|&row| [x[row], y[row]]);
            let Some(weights) = self.weights.get(class) else { return Series::new("outlier", Mark::Crosses, points) };
            let strengths = rows.iter().map(|&row| (2.0 * weights[row] - 1.0).max(0.0).powi(2)).collect();
            let name = self.names.get(class).cloned().unwrap_or_else(|| format!("class {}", class + 1));
            Series { strengths, ..Series::new(&name, Mark::Dots(class), points) }
        });
        let plot = Plot { axes: [(across, Kind::Measure), (up, Kind::Measure)], series: series.collect() };
        let doubt = if count > 1 { " The paler a point, the more its class is in doubt." } else { "" };
        let is_jittered = !how.is_empty() && self.numbers().count() < 2;
        let jitter = if is_jittered { " Categories are jittered." } else { "" };
        Some(plot.figure("classes".to_owned(), format!("The rows{how}.{doubt}{jitter}{}", self.note)))
    }

    /// Each column as numbers of mean 0 and deviation 1, with gaps at the mean. A category gives one for each level,
    /// where there are not numbers enough: the jitter of categories would hide how far the classes overlap.
    fn features(&self) -> Vec<(&str, Vec<f64>)> {
        let plain = self.columns.iter().flat_map(|column| {
            let features: Vec<Vec<f64>> = match &column.cells {
                Cells::Numbers(own) if calls_for_log(&own.values) => {
                    vec![own.values.iter().map(|own| own.ln()).collect()]
                }
                Cells::Numbers(own) => vec![own.values.clone()],
                Cells::Labels(_) if self.numbers().count() >= 2 => Vec::new(),
                // The jitter keeps equal rows from hiding one another.
                Cells::Labels(own) => (0..own.names.len().min(MOST_LEVELS))
                    .map(|level| {
                        let seed =
                            column.name.bytes().fold(level, |seed, byte| seed.wrapping_mul(31) ^ usize::from(byte));
                        let cell = |(row, &code): (usize, &u32)| {
                            f64::from(code as usize == level) + 0.3 * jitter(seed.wrapping_mul(1 << 12) ^ row)
                        };
                        own.codes.iter().enumerate().map(cell).collect()
                    })
                    .collect(),
            };
            features.into_iter().map(|values| (&*column.name, values))
        });
        plain.filter_map(|(name, values)| Some((name, scores(&values)?))).collect()
    }

    fn projected(&self, members: &[Vec<usize>]) -> Option<[Coordinate; 2]> {
        let (features, rows) = (self.features(), self.rows());
        let size = Some(features.len()).filter(|size| *size >= 2)?;
        let data = DMatrix::from_fn(rows, size, |row, feature| features[feature].1[row]);
        let total = (data.tr_mul(&data) / rows as f64).try_symmetric_eigen(1e-12, 1000)?;
        let whitening = DMatrix::from_diagonal(&total.eigenvalues.map(|own| (own.abs() + 0.05).powf(-0.5)));
        let white = &data * (&total.eigenvectors * whitening);
        // A little of the total variation decides the directions that the classes leave open.
        let mut between = DMatrix::from_diagonal(&(&total.eigenvalues * (0.01 / size as f64)));
        for own in members[..self.weights.len()].iter().filter(|own| !own.is_empty() && self.weights.len() > 1) {
            let sums =
                DMatrix::from_fn(1, size, |_, feature| own.iter().map(|&row| white[(row, feature)]).sum::<f64>());
            between += sums.tr_mul(&sums) / (own.len() * rows) as f64;
        }
        let directions = between.try_symmetric_eigen(1e-12, 1000)?;
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_by(|&a, &b| directions.eigenvalues[b].total_cmp(&directions.eigenvalues[a]));
        let coordinate = |rank: usize| {
            let mut scores = scores((&white * directions.eigenvectors.column(order[rank])).as_slice())?;
            let agreement = |values: &[f64]| values.iter().zip(&scores).map(|(a, b)| a * b).sum::<f64>();
            let nearest = features.iter().map(|(name, values)| (name, agreement(values)));
            let (name, sign) = nearest.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
            scores.iter_mut().for_each(|score| *score *= sign.signum());
            Some((format!("direction {} (s.d.), most like {}", rank + 1, shortened(name, 18)), scores))
        };
        Some([coordinate(0)?, coordinate(1)?])
    }

    /// The quantiles of each of the first numeric columns, class by class.
    pub fn profiles(&self) -> Vec<Figure> {
        let (count, members) = (self.weights.len(), self.members());
        let width = (200.0 / count as f64).clamp(2.0, 26.0);
        let profile = |(place, (column, values)): (usize, (&Column, &Vec<f64>))| {
            let mut series = Vec::new();
            for (class, rows) in members[..count].iter().enumerate() {
                let levels = quantiles(rows.iter().map(|&row| values[row]), [0.05, 0.25, 0.5, 0.75, 0.95]);
                let [least, low, middle, high, most] = levels.map(|level| [class as f64 + 1.0, level]);
                series.push(Series::new("", Mark::Bar(class, 1.5), [least, most]));
                series.push(Series::new("", Mark::Bar(class, width), [low, high]));
                series.push(Series::new("", Mark::Median, [middle]));
            }
            let plot = Plot { axes: [("class".into(), Kind::Count), (title(column), Kind::Measure)], series };
            let caption = format!("{}: the median, the middle half and the middle 90% of each class.", column.name);
            plot.figure(format!("column-{}", place + 1), caption + &self.note)
        };
        self.numbers().take(MOST_PROFILES).enumerate().map(profile).collect()
    }
}

/// The standardised values, unless they do not vary.
fn scores(values: &[f64]) -> Option<Vec<f64>> {
    let (scores, deviation) = standardised(values);
    deviation.is_normal().then_some(scores)
}
