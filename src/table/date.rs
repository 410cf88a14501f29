//! Dates and times of day, as numbers.

use jiff::civil::{Date, date};
use jiff::{SignedDuration, Timestamp};

use super::DateOrder;
use super::number::{Number, Precision};

pub(super) const SECONDS_A_DAY: f64 = 86_400.0;
const MONTHS: &str = "january february march april may june july august september october november december";

/// The days from 1970-01-01 to the date in `cell`. A time with an offset counts in UTC.
pub(super) fn parse(cell: &str, order: DateOrder) -> Option<Number> {
    if !(6..=48).contains(&cell.len()) {
        return None;
    }
    let (day, seconds) = match cell.find(':') {
        None => (cell, 0.0),
        Some(colon) => {
            let (day, time) = cell.split_at(cell[..colon].rfind([' ', 'T'])?);
            (day.trim_end_matches([' ', ',']), time_of_day(&time[1..])?)
        }
    };
    let days = calendar(day, order)?.duration_since(date(1970, 1, 1)).as_hours() / 24;
    let value = days as f64 + seconds / SECONDS_A_DAY;
    Some(Number { value, precision: precision(value) })
}

/// The days from 1970-01-01 to the date in `cell`, if it can be read in only one way.
pub fn plain(cell: &str) -> Option<f64> {
    let [first, second] = [DateOrder::DayFirst, DateOrder::MonthFirst].map(|order| Some(parse(cell, order)?.value));
    first.filter(|_| first == second)
}

/// How finely a date is known: to the day, or with a time to about a second.
pub(super) fn precision(days: f64) -> Precision {
    let (place, by) = if days.fract() == 0.0 { (0, 1.0) } else { (-5, 1e5) };
    Precision { place, figures: (days.abs() * by) as u64 }
}

/// The date `days` after 1970-01-01, as ISO 8601 writes it.
pub fn written(days: f64) -> String {
    let since = SignedDuration::from_millis((days * SECONDS_A_DAY * 1e3).round() as i64);
    let Ok(moment) = Timestamp::UNIX_EPOCH.checked_add(since) else { return days.to_string() };
    moment.to_string().trim_end_matches('Z').trim_end_matches("T00:00:00").to_owned()
}

/// The seconds in a cell such as `1:02:03.5`.
pub(super) fn clock(cell: &str) -> Option<Number> {
    let (_, last) = cell.split_once(':')?.1.split_once(':')?;
    let (value, decimals) = (elapsed(cell)?, last.len().saturating_sub(3) as i32);
    Some(Number { value, precision: Precision { place: -decimals, figures: (value * 10_f64.powi(decimals)) as u64 } })
}

fn whole(text: &str) -> Option<i16> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The seconds in `h:mm` or `h:mm:ss`.
fn elapsed(text: &str) -> Option<f64> {
    let (hours, rest) = text.split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let (seconds, decimals) = seconds.split_once(['.', ',']).unwrap_or((seconds, "0"));
    let sixtieths = |text: &str| whole(text).filter(|count| text.len() == 2 && *count <= 60).map(f64::from);
    let fraction = f64::from(decimals.parse::<u32>().ok()?) / 10_f64.powi(decimals.len() as i32);
    Some(f64::from(whole(hours)?) * 3600.0 + sixtieths(minutes)? * 60.0 + sixtieths(seconds)? + fraction)
}

fn time_of_day(text: &str) -> Option<f64> {
    let (time, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(text.len()));
    let seconds = elapsed(time).filter(|seconds| *seconds <= SECONDS_A_DAY)?;
    let half = SECONDS_A_DAY / 2.0;
    match rest.trim() {
        "" | "Z" | "UTC" | "GMT" => Some(seconds),
        "AM" | "am" => Some(seconds % half),
        "PM" | "pm" => Some(seconds % half + half),
        offset => {
            let digits = offset.strip_prefix(['+', '-'])?.replace(':', "");
            let (hours, minutes) = digits.split_at_checked(2)?;
            let ahead = f64::from(whole(hours)?) * 3600.0 + f64::from(whole(&format!("0{minutes}"))?) * 60.0;
            Some(if offset.starts_with('-') { seconds + ahead } else { seconds - ahead })
        }
    }
}

fn month_named(word: &str) -> Option<i16> {
    let opens = |name: &str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    MONTHS.split(' ').position(opens).filter(|_| word.len() >= 3).map(|place| place as i16 + 1)
}

fn calendar(text: &str, order: DateOrder) -> Option<Date> {
    let mut parts = text.split(['-', '/', '.', ' ', ',']).filter(|part| !part.is_empty());
    let (a, b, c) = (parts.next()?, parts.next()?, parts.next());
    let mut marks = text.matches(['-', '/', '.']);
    let mark = marks.next().filter(|&first| marks.next() == Some(first) && marks.next().is_none());
    let (year, month, day) = match (c, month_named(a), month_named(b)) {
        _ if parts.next().is_some() => return None,
        (None, Some(month), _) if b.len() == 4 => (b, month, "1"),
        (Some(c), Some(month), _) => (c, month, b),
        (Some(c), _, Some(month)) if a.len() == 4 => (a, month, c),
        (Some(c), _, Some(month)) => (c, month, a),
        (Some(c), ..) if a.len() == 4 => (a, mark.and(whole(b))?, c),
        // Only day-first countries write dots, and `1.2.10` is a version.
        (Some(c), ..) if mark? == "." && (c.len() == 4 || text.len() == 8) => (c, whole(b)?, a),
        (Some(c), ..) if mark? != "." && order == DateOrder::DayFirst => (c, whole(b)?, a),
        (Some(c), ..) if mark? != "." => (c, whole(a)?, b),
        _ => return None,
    };
    // Two digits are read as POSIX reads them: 69 is 1969, and 68 is 2068.
    let year = match (year.len(), whole(year)?) {
        (4, year) => year,
        (2, year) => year + if year < 69 { 2000 } else { 1900 },
        _ => return None,
    };
    Date::new(year, month.try_into().ok()?, whole(day)?.try_into().ok()?).ok()
}
