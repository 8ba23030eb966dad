//! `belay`: everything that Belay does, without a window. It links no GUI library, and reaches the
//! app through the method table, apart from two streams: the language server and the rows of a query.

mod arguments;
mod client;
mod commands;
mod database_arguments;
mod examples;
mod printing;
mod question;
mod reach_arguments;
mod record_arguments;
mod signals;
mod transcript;
mod word_arguments;

use std::process::ExitCode;

use arguments::{Arguments, Command};
use clap::FromArgMatches;
use client::Status;

fn main() -> ExitCode {
    if let Some(status) = belay_app::act_as_helper_if_asked() {
        return status;
    }
    let is_backend = std::env::args_os().nth(1).is_some_and(|first| first == belay_protocol::backend::ARGUMENT);
    let arguments = (!is_backend).then(|| {
        Arguments::from_arg_matches(&examples::command_with_examples().get_matches())
            .unwrap_or_else(|error| error.exit())
    });
    if arguments.as_ref().is_none_or(|arguments| matches!(arguments.command, Some(Command::Serve { .. }))) {
        belay_app::let_window_go_first();
    }
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    // A pooled thread retires after ten seconds without work, which is how a rest shows without a timer.
    let runtime = builder.worker_threads(2).on_thread_stop(belay_app::return_spare_memory).enable_all().build();
    let outcome = runtime.map_err(belay_protocol::Error::internal).and_then(|runtime| {
        let outcome = match arguments {
            Some(arguments) => runtime.block_on(commands::run(arguments)),
            None => runtime.block_on(commands::be_backend(std::env::args_os().nth(2).map(Into::into))),
        };
        // A question that nobody answered still blocks a thread on standard input.
        runtime.shutdown_background();
        outcome
    });
    ExitCode::from(outcome.unwrap_or_else(|error| {
        printing::report("error", &error);
        Status::Failed
    }) as u8)
}
