//! Takes a call through its gates, and runs it.

use std::sync::Arc;
use std::time::Duration;

use belay_model::ToolSchema;
use belay_protocol::{Capability, Error, EventBody, Outcome, ToolCall};
use futures_util::future::BoxFuture;
use parking_lot::Mutex;

use crate::call::{Call, Halt, Surroundings};
use crate::context::{Context, LARGEST_RESULT};
use crate::guidance::add_nested;
use crate::mcp::PREFIX;
use crate::policy::Policy;
use crate::ports::{Approver, CallResult, EventSink, Place, ToolExecutor};
use crate::registry::{Circumstances, Registry};
use crate::tool::Company;
use crate::tools::names_own_tools;

const SMALLEST_ROOM: usize = 2000;
const LIST_PATIENCE: Duration = Duration::from_secs(10);

pub struct Executor<'round> {
    /// It is replaced when the session moves. A call keeps the one that it began with.
    context: Mutex<Arc<Context>>,
    surroundings: Surroundings<'round>,
    /// As at the round's start. What is sent stays the same through the round, for the sake of prompt caches.
    sent: Mutex<Registry>,
}

fn assemble(context: &Context, policy: &Policy) -> Registry {
    let has_terminal = context.terminals.any_alive(context.roots.main().paths.root());
    Registry::assemble(&Circumstances {
        name: &context.agent_name,
        agent: &context.agent,
        mode: context.mode,
        policy,
        has_terminal,
        reach: &context.reach,
        remote: context.mcp.tools(),
    })
}

fn has_tool(context: &Context, name: &str) -> bool {
    context.mcp.tools().iter().any(|tool| tool.name == name)
}

async fn await_servers(context: &Context, sink: &dyn EventSink, is_enough: impl Fn() -> bool) -> Result<(), Error> {
    if context.mcp.is_starting() && !is_enough() {
        sink.emit(EventBody::Waiting { message: "Waiting for MCP servers".to_owned() })?;
        context.stop.run_until_cancelled(context.mcp.wait_until(is_enough)).await;
    }
    Ok(())
}

impl<'round> Executor<'round> {
    pub async fn new(
        context: Context,
        sink: &'round dyn EventSink,
        approver: &'round dyn Approver,
    ) -> Result<Self, Error> {
        let policy = context.host.policy()?;
        if context.mcp.is_starting() {
            let loaded = context.knowledge.lock().loaded.clone();
            let loads_more = assemble(&context, &policy)
                .statuses()
                .iter()
                .any(|tool| tool.name == "tool_search" && tool.gate.is_none());
            let sends_all = !loads_more && context.agent.capabilities.contains(&Capability::Data);
            // Only a first request that holds MCP tools waits for them.
            let is_enough = || {
                !sends_all && loaded.iter().filter(|name| name.starts_with(PREFIX)).all(|name| has_tool(&context, name))
            };
            let _ =
                tokio::time::timeout(LIST_PATIENCE, await_servers(&context, sink, is_enough)).await.ok().transpose()?;
        }
        let sent = Mutex::new(assemble(&context, &policy));
        Ok(Self { context: Mutex::new(Arc::new(context)), surroundings: Surroundings::new(sink, approver), sent })
    }

    /// Returns once all that its calls changed is in the history.
    pub async fn settle(&self) -> Result<(), Error> {
        self.surroundings.settle().await
    }

    fn context(&self) -> Arc<Context> {
        self.context.lock().clone()
    }

    fn company(&self, call: &ToolCall) -> Option<Company> {
        self.sent.lock().declaration(&call.name)?.company
    }

    async fn run(&self, request: &ToolCall) -> Result<CallResult, Halt> {
        let context = &self.context();
        self.surroundings.settle().await.map_err(Halt::Round)?;
        let is_remote = request.name.starts_with(PREFIX);
        if is_remote || (request.name == "tool_search" && !names_own_tools(&request.arguments)) {
            let waiting = await_servers(context, self.surroundings.sink, || has_tool(context, &request.name));
            // A call needs its server. A search can do without one, and names those that are still starting.
            let patience = if is_remote { Duration::MAX } else { LIST_PATIENCE };
            tokio::time::timeout(patience, waiting).await.ok().transpose().map_err(Halt::Round)?;
            if context.stop.is_cancelled() {
                return Err(Halt::stopped());
            }
        }
        let is_its_server = |(server, _): &(String, String)| request.name.starts_with(&format!("{PREFIX}{server}__"));
        if is_remote
            && !has_tool(context, &request.name)
            && let Some((_, reason)) = context.mcp.absences().into_iter().find(is_its_server)
        {
            return Ok(CallResult::new(
                Outcome::Failed,
                format!("{} is not available, and did not run. {reason}", request.name),
            ));
        }
        // The user may change a rule, or open a terminal, while the round runs.
        let policy = context.host.policy()?;
        let registry = assemble(context, &policy);
        let row = registry.admit(request)?;
        let declared = (row.entry.declaration.effect, row.twin().map(str::to_owned));
        let call = Call::new(context, &self.surroundings, request, declared, policy, registry.statuses());
        let result = (row.entry.run)(&request.arguments, &call).await?;
        self.sent.lock().adopt(&registry, &result.detail.loaded);
        Ok(CallResult { duration: call.duration(), ..result })
    }
}

impl ToolExecutor for Executor<'_> {
    fn schemas(&self) -> Vec<ToolSchema> {
        let context = self.context();
        let knowledge = context.knowledge.lock();
        let mut schemas = self.sent.lock().schemas(&knowledge.loaded);
        schemas.retain(|schema| !knowledge.refused.contains(&*schema.name));
        schemas
    }

    fn set_aside(&self, tools: &[String], reason: &str) {
        let context = self.context();
        context.knowledge.lock().refused.extend(tools.iter().cloned());
        tools.iter().for_each(|tool| context.mcp.set_aside(tool, reason));
    }

    fn only_reads(&self, call: &ToolCall) -> bool {
        self.company(call) == Some(Company::Readers)
    }

    fn may_run_together(&self, one: &ToolCall, next: &ToolCall) -> bool {
        self.company(one).is_some() && self.company(one) == self.company(next)
    }

    fn execute<'round>(
        &'round self,
        call: &'round ToolCall,
        room: usize,
    ) -> BoxFuture<'round, Result<CallResult, Error>> {
        Box::pin(async move {
            let context = &self.context();
            let mut result = match self.run(call).await {
                Ok(result) => result,
                Err(Halt::Call(result)) => *result,
                Err(Halt::Round(error)) => return Err(error),
            };
            let room = room.max(SMALLEST_ROOM);
            // A tool that has cut its own result has its own bound.
            if result.detail.original.is_none() || room < LARGEST_RESULT {
                result = context.cut(result, room.min(LARGEST_RESULT))?;
            }
            add_nested(context, &mut result, room);
            context.knowledge.lock().learn(&result.detail);
            if result.detail.moved_to.is_some() {
                let Place { roots, servers, map, mcp } = context.host.place()?;
                *self.context.lock() = Arc::new(Context { roots, servers, map, mcp, ..Context::clone(context) });
            }
            Ok(result)
        })
    }

    fn forget_texts(&self) {
        self.context().knowledge.lock().forget_texts();
    }

    fn outstanding_reports(&self) -> BoxFuture<'_, Option<String>> {
        Box::pin(async { self.context().subagents.next_reports().await })
    }
}
