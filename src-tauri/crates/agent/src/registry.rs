//! The tools that a session has. The model can act in no other way.

use belay_model::ToolSchema;
use belay_protocol::{Error, ErrorCode, ToolCall};

use crate::tool::{Action, Tool};
use crate::tools::{CodeSearch, DeleteFile, EditFile, ListDir, ManageFileHistory, ReadFile, RunShell};

type Parser = fn(&str) -> Result<Action, Error>;

#[derive(Default)]
pub struct Registry {
    schemas: Vec<ToolSchema>,
    parsers: Vec<Parser>,
}

impl Registry {
    pub fn standard() -> Self {
        Self::default()
            .with::<ReadFile>()
            .with::<EditFile>()
            .with::<ListDir>()
            .with::<DeleteFile>()
            .with::<CodeSearch>()
            .with::<RunShell>()
            .with::<ManageFileHistory>()
    }

    fn with<T: Tool>(mut self) -> Self {
        self.schemas.push(T::schema());
        self.parsers.push(T::parse);
        self
    }

    pub fn schemas(&self) -> &[ToolSchema] {
        &self.schemas
    }

    pub fn parse(&self, call: &ToolCall) -> Result<Action, Error> {
        let Some(position) = self.schemas.iter().position(|schema| schema.name == call.name) else {
            let names: Vec<_> = self.schemas.iter().map(|schema| schema.name).collect();
            let message = format!("There is no tool named {}.", call.name);
            return Err(Error::new(ErrorCode::NotFound, message, format!("The tools are {}.", names.join(", "))));
        };
        self.parsers[position](&call.arguments)
    }
}
