//! From a table to its classes: profile the columns, search, and describe the result.

use std::time::{Duration, Instant};

use super::data::{Profile, Rows, spread_over, without_copies, without_repeats};
use super::describe::{Description, Sums, describe};
use super::search::{self, BYTES_A_CELL, LARGEST_SAMPLE};
use super::shards::{self, Away, Shard};
use super::{Checkpoints, Classification, Classifier, MOST_COLUMNS, Report, Settings, Unusual, VOCABULARY};
use crate::agenda::{Control, Listener};
use crate::heuristics::Heuristics;
use crate::table::Table;
use crate::{Error, Result};

/// The cells from which a run that is halted describes its classes.
const HURRIED_CELLS: usize = 500_000;
/// A long table has more cells than this, and more rows than any sample. Its columns are judged from a digest.
const FEW_CELLS: usize = 2_000_000;

fn is_long(rows: usize, columns: usize) -> bool {
    rows > LARGEST_SAMPLE && rows * columns > FEW_CELLS
}

/// What is classified. It has a `table`, a `digest`, or both.
struct Subject<'a> {
    shard: &'a dyn Shard,
    /// Every row, if they are at hand.
    table: Option<&'a Table>,
    /// A sample of a long table, with the places of its rows.
    digest: Option<(&'a Table, &'a [usize])>,
    /// The bytes for samples of rows that are not at hand.
    room: usize,
}

/// Finds the classes of `table`. One class is a result. Fails if the settings or the rules are wrong, if the table has
/// nothing to classify, or if a checkpoint cannot be saved.
pub fn find(
    table: &Table,
    settings: &Settings,
    heuristics: &Heuristics,
    control: &Control,
    checkpoints: Option<Checkpoints<'_>>,
    listener: &mut Listener<'_>,
) -> Result<Classification> {
    let (start, columns) = (Instant::now(), table.columns.len());
    let digest = is_long(table.rows, columns).then(|| shards::digest(table, columns)).transpose()?;
    let digest = digest.as_ref().map(|digest| (&digest.table, &digest.places[..]));
    let subject = Subject { shard: table, table: Some(table), digest, room: usize::MAX };
    subject.classify(start, settings, heuristics, control, checkpoints, listener)
}

/// [`find`], for rows that are not at hand. It gives the same classes, if there is memory for the same samples. They
/// come with some rows that stand for the table in a report. Fails also if a shard does.
pub fn find_in_shards(
    shard: &dyn Shard,
    settings: &Settings,
    heuristics: &Heuristics,
    control: &Control,
    checkpoints: Option<Checkpoints<'_>>,
    listener: &mut Listener<'_>,
) -> Result<(Table, Classification)> {
    let (start, rows, room) = (Instant::now(), shard.rows(), shard.room());
    let columns = shards::pick(shard, &[0])?.table.columns.len();
    if !is_long(rows, columns) && rows * columns <= room / BYTES_A_CELL {
        let table = shards::pick(shard, &Vec::from_iter(0..rows))?.table;
        return find(&table, settings, heuristics, control, checkpoints, listener).map(|found| (table, found));
    }
    let digest = shards::digest(shard, columns)?;
    let subject = Subject { shard, table: None, digest: Some((&digest.table, &digest.places)), room };
    let found = subject.classify(start, settings, heuristics, control, checkpoints, listener)?;
    Ok((digest.table, found))
}

impl Subject<'_> {
    fn classify(
        &self,
        start: Instant,
        settings: &Settings,
        heuristics: &Heuristics,
        control: &Control,
        checkpoints: Option<Checkpoints<'_>>,
        listener: &mut Listener<'_>,
    ) -> Result<Classification> {
        let table = self.digest.map(|digest| digest.0).or(self.table).expect("it has one of them");
        if table.rows < 2 || table.columns.len() > MOST_COLUMNS {
            let cause = format!("classes need at least 2 rows and at most {MOST_COLUMNS} columns");
            let cause = format!("{cause}, and it has {} and {}", table.all_rows(), table.columns.len());
            return Err(Error::input(&table.source, cause));
        }
        let settings = &settings.over_declared(table);
        settings.check(table)?;
        let rules = heuristics.rules(&[&VOCABULARY])?;
        let is_open = !settings.covariance.is_fixed() && self.digest.is_none();
        let once = is_open.then(|| without_copies(table)).flatten();
        let once = once.filter(|once| settings.classes.is_none_or(|classes| classes <= once.rows));
        let (once, repeated) = match is_open.then(|| without_repeats(once.as_ref().unwrap_or(table))).flatten() {
            Some((once, repeated)) => (Some(once), repeated),
            None => (once, Vec::new()),
        };
        let profiled = once.as_ref().unwrap_or(table);
        let Profile { attributes, values, chosen, left_out } = Profile::new(profiled, settings)?;
        if attributes.is_empty() {
            let reasons: String =
                left_out.iter().take(5).map(|one| format!("; `{}`: {}", one.column, one.reason)).collect();
            return Err(Error::input(&table.source, format!("no column can set rows apart{reasons}")));
        }
        let (few, away) = (Rows::new(&attributes, profiled.rows, values), Away::new(self.shard, self.room, control));
        let long = self.digest.map(|_| Rows::long(&few, self.table, &away)).transpose()?;
        let rows = long.as_ref().unwrap_or(&few);

        // The search leaves time to try and describe its result, and for the caller to score every row once more.
        let reserve = search::GRACE + Duration::from_nanos((self.shard.rows() * (200 + 25 * attributes.len())) as u64);
        let sooner = |end: Instant| end - reserve.min(end.saturating_duration_since(Instant::now()) / 2);
        let searching = Control { deadline: control.deadline.map(sooner), ..control.clone() };
        let problem = search::Problem { rows, chosen: &chosen, settings };
        let outcome = search::run(&problem, rules, &searching, checkpoints, listener)?;
        let fit_seconds = start.elapsed().as_secs_f64();

        let classifier = Classifier::new(outcome.fit.mixture, outcome.classes, rows);
        let with_copies = once.as_ref().map(|_| Rows::read(&attributes, table)).transpose()?;
        let (description, unusual) =
            self.describe(&classifier, with_copies.as_ref().unwrap_or(rows), table, control)?;
        let (mixture, form) = (&classifier.mixture, &classifier.mixture.form);
        let (has_reals, is_hurried) = (form.reals().next().is_some(), description.rows < self.shard.rows());
        let report = Report {
            classes: classifier.classes(),
            components: mixture.components.len(),
            grounds: outcome.grounds,
            rows: description.rows,
            copies: table.rows - profiled.rows,
            repeated,
            log_likelihood: description.log_likelihood,
            log_evidence: description.log_likelihood - description.occam,
            iterations: outcome.fit.iterations,
            covariance: has_reals.then(|| form.covariance()),
            tails: form.tails.filter(|_| has_reals),
            outliers: description.outliers,
            sure: description.sure,
            unusual,
            profiles: description.classes,
            columns: description.columns,
            left_out,
            tried: outcome.tried,
            derivation: outcome.derivation,
            tasks: outcome.tasks,
            stop: table.cut_short.or(control.halted().filter(|_| is_hurried)).unwrap_or(outcome.stop),
            resumed: outcome.resumed,
        };
        let labels = if is_hurried { Vec::new() } else { description.labels };
        Ok(Classification { report, classifier, labels, fit_seconds })
    }

    /// Describes the classes of `rows`, or if the run is halted, of some rows of `table`: the digest, if there is one.
    fn describe(
        &self,
        classifier: &Classifier,
        rows: &Rows<'_>,
        table: &Table,
        control: &Control,
    ) -> Result<(Description, Vec<Unusual>)> {
        let sums = Sums::of(classifier, rows, control);
        rows.check()?;
        let (description, names): (_, Vec<(usize, String)>) = if let Some(sums) = sums {
            let description = describe(classifier, rows, sums);
            let mut places: Vec<usize> = description.unusual.iter().map(|own| own.1).collect();
            places.sort_unstable();
            let picked = shards::pick(self.shard, &places)?.table;
            let name = |place: usize| (place, picked.row_name(places.partition_point(|other| *other < place)));
            let names = description.unusual.iter().map(|own| name(own.1)).collect();
            (description, names)
        } else {
            let some = spread_over(table.rows, (HURRIED_CELLS / rows.attributes.len()).max(100));
            let sums = Sums::of(classifier, &rows.digest.unwrap_or(rows).select(&some), &Control::default());
            let description = describe(classifier, rows, sums.expect("nothing halts it, and there are rows"));
            let name = |row: usize| (self.digest.map_or(row, |digest| digest.1[row]), table.row_name(row));
            let names = description.unusual.iter().map(|own| name(some[own.1])).collect();
            (description, names)
        };
        let unusual = description.unusual.iter().zip(names).map(|(&(surprise, _, class, outlier), (place, name))| {
            Unusual { row: place + 1, name, class: class + 1, surprise, outlier }
        });
        let unusual = unusual.collect();
        Ok((description, unusual))
    }
}
