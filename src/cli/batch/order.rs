//! A job as a message, for another machine that sees the same files.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Parser;
use serde::{Deserialize, Serialize};

use super::job::{Job, Outcome, Rules, Status};
use crate::cli::{self, Session};
use crate::{Error, Result, wire};

/// Takes an order to some machine, has it [`carry_out`], and returns the reply.
pub type Courier<'a> = dyn Fn(Vec<u8>) -> Result<Vec<u8>> + Sync + 'a;

#[derive(Serialize, Deserialize)]
struct Order {
    action: String,
    name: String,
    settings: Vec<String>,
    line: Vec<OsString>,
    inputs: Vec<PathBuf>,
    /// What the job takes from its batch.
    seed: u64,
    out: Option<PathBuf>,
    heuristics: Option<PathBuf>,
    /// Of the release and the rules that the job was planned under.
    fingerprint: String,
}

fn fingerprint(rules: &Rules) -> String {
    format!("{} {:x}", env!("CARGO_PKG_VERSION"), rules.fingerprint)
}

/// [`Job::perform`], elsewhere. A job that the courier loses has failed.
pub fn send(job: &Job, action: &str, session: &Session, courier: &Courier<'_>) -> Option<Outcome> {
    let order = Order {
        action: action.to_owned(),
        name: job.name.clone(),
        settings: job.settings.clone(),
        line: job.line.clone(),
        inputs: job.inputs.clone(),
        seed: job.flags.seed,
        out: job.flags.out.clone(),
        heuristics: job.flags.heuristics.clone().or_else(|| session.flags.heuristics.clone()),
        fingerprint: fingerprint(&job.rules),
    };
    match courier(wire::encode(&order)).and_then(|reply| wire::decode::<Option<(String, Outcome)>>(&reply)) {
        Ok(reply) => reply.map(|(text, outcome)| Outcome { text, ..outcome }),
        Err(_) if session.control.halted().is_some() => Some(Outcome { status: Status::Stopped, ..Outcome::default() }),
        Err(error) => Some(Outcome::failed(error)),
    }
}

/// Does what an order asks, and returns the reply.
pub fn carry_out(order: &[u8], session: &Session) -> Result<Vec<u8>> {
    let Order { action, name, settings, line, inputs, seed, out, heuristics, fingerprint: planned } =
        wire::decode(order)?;
    let differs =
        || Error::Usage("a worker has other rules or another release of abduce; install the same on each".into());
    let cli::Arguments { command, common: mut flags } = cli::Arguments::try_parse_from(&line).map_err(|_| differs())?;
    (flags.seed, flags.out, flags.heuristics) = (seed, out, heuristics);
    let rules =
        Some(Rules::new(flags.load_heuristics()?)).filter(|rules| fingerprint(rules) == planned).ok_or_else(differs)?;
    let job = Job { name, settings, line, command, flags, rules, inputs, needs: Vec::new() };
    let outcome = job.perform(&action, &session.control.interrupt);
    Ok(wire::encode(&outcome.map(|outcome| (outcome.text.clone(), outcome))))
}
