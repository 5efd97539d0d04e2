//! A saved model of either kind, as something to consult and explain.

use std::sync::Arc;

use ndarray::Array2;

use super::model::Model;
use crate::Error;
use crate::Finding;
use crate::data::Table;
use crate::elicit::{Alternatives, KnowledgeBase};
use crate::explain::Predictor;
use crate::net::Network;

impl Model {
    /// The model, whichever kind it is.
    pub fn predictor(&self) -> Arc<dyn Predictor> {
        match self {
            Self::Network(network) => Arc::new((**network).clone()),
            Self::KnowledgeBase(knowledge) => Arc::new((**knowledge).clone()),
        }
    }

    /// The network, if that is its kind.
    pub fn network(&self) -> Option<&Network> {
        match self {
            Self::Network(network) => Some(network),
            Self::KnowledgeBase(_) => None,
        }
    }

    /// A case for each of a table's rows. What the user should know of them is added to `notices`.
    pub fn cases(&self, table: &Table, notices: &mut Vec<Finding>) -> Result<Array2<f64>, Error> {
        match self {
            Self::Network(network) => network.cases(table, notices),
            Self::KnowledgeBase(knowledge) => {
                let alternatives = Alternatives::read(knowledge.domain(), table)?;
                notices.extend_from_slice(alternatives.notices());
                Ok(alternatives.cases())
            }
        }
    }
}

impl From<KnowledgeBase> for Model {
    fn from(knowledge: KnowledgeBase) -> Self {
        Self::KnowledgeBase(knowledge.into())
    }
}
