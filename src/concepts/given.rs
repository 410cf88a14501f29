//! The starting concepts, from the key `given` of the explorer's rule files.

use std::sync::Arc;

use serde::Deserialize;

use super::Start;
use super::language::{ATOMS, Program, Scope, Signature, Type, parse};
use super::term::{MOST_WRITTEN_STEPS, distinct};
use super::vocabulary::VOCABULARY;
use crate::frames::FrameId;
use crate::heuristics::{Heuristics, RuleFile, parse_yaml};
use crate::{Error, Result};

const MOST_CONCEPTS: usize = 100;

#[derive(Deserialize)]
struct Content {
    #[serde(default)]
    given: Option<GivenText>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GivenText {
    atoms: Option<[String; ATOMS]>,
    #[serde(default)]
    concepts: Vec<ConceptText>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConceptText {
    name: String,
    /// The start to which it belongs. Without one it belongs to both.
    from: Option<Start>,
    takes: serde_yaml::Mapping,
    gives: Type,
    is: String,
    worth: Option<f64>,
}

/// What a run starts from.
pub struct Given {
    /// The atoms' names, for display.
    pub atoms: [String; ATOMS],
    /// Each concept's name, definition and worth, in the order of their frames.
    pub concepts: Vec<(String, Arc<Program>, f64)>,
}

impl Given {
    /// Reads the starting concepts. An error names the file and the line.
    pub fn read(heuristics: &Heuristics, start: Start) -> Result<Self> {
        let mut given = Self { atoms: ["x", "y", "z"].map(String::from), concepts: Vec::new() };
        let (mut earlier, mut steps) = (Vec::new(), Vec::<u32>::new());
        for file in heuristics.files(VOCABULARY.engine) {
            let Some(text) = parse_yaml::<Content>(&file.name, &file.text)?.given else { continue };
            given.atoms = text.atoms.unwrap_or(given.atoms);
            for concept in text.concepts.iter().filter(|concept| concept.from.is_none_or(|from| from == start)) {
                let program = concept.compile(file, &earlier)?;
                let own = 1 + distinct(program.body.callees()).iter().map(|id| steps[id.0 as usize]).sum::<u32>();
                if own > MOST_WRITTEN_STEPS {
                    let cause = format!(
                        "with the concepts that it calls written out, it passes the limit of {MOST_WRITTEN_STEPS} steps"
                    );
                    return Err(concept.refusal(file, "is:", &cause));
                }
                steps.push(own);
                earlier.push((concept.name.clone(), FrameId(earlier.len() as u32), program.signature.clone()));
                given.concepts.push((concept.name.clone(), Arc::new(program), concept.worth.unwrap_or(800.0)));
            }
        }
        if given.concepts.is_empty() {
            return Err(Error::Usage(
                "the heuristics give no starting concept; begin from a copy of heuristics/".into(),
            ));
        }
        Ok(given)
    }
}

impl ConceptText {
    fn refusal(&self, file: &RuleFile, key: &str, cause: &str) -> Error {
        let place = file.place(&[&format!("name: {}", self.name), key]);
        Error::input(place, format!("in the concept `{}`, {cause}", self.name))
    }

    fn compile(&self, file: &RuleFile, earlier: &[(String, FrameId, Signature)]) -> Result<Program> {
        let refuse = |key: &str, cause: &str| self.refusal(file, key, cause);
        if earlier.len() == MOST_CONCEPTS {
            return Err(refuse("name", &format!("the limit of {MOST_CONCEPTS} starting concepts is passed")));
        }
        if earlier.iter().any(|known| known.0 == self.name) {
            return Err(refuse("name", "the name is taken; choose another"));
        }
        if self.worth.is_some_and(|worth| !(0.0..=1000.0).contains(&worth)) {
            return Err(refuse("worth:", "the worth is out of range; use 0 to 1000"));
        }
        let argument = |(name, of): (&serde_yaml::Value, &serde_yaml::Value)| {
            Some((name.as_str()?.to_owned(), Type::deserialize(of.clone()).ok().filter(|&of| of != Type::Truth)?))
        };
        let taken: Option<(Vec<String>, Vec<Type>)> = self.takes.iter().map(argument).collect();
        let Some((arguments, takes)) = taken.filter(|taken| (1..=2).contains(&taken.0.len())) else {
            return Err(refuse(
                "takes:",
                "`takes` needs one or two arguments, each an atom, a bag or a number, as in {n: number}",
            ));
        };
        let signature = Signature { takes, gives: self.gives };
        let scope = Scope { name: &self.name, arguments: &arguments, signature: &signature, earlier };
        let body = parse(&self.is, &scope).map_err(|cause| refuse("is:", &cause))?;
        Ok(Program { arguments, signature, body })
    }
}
