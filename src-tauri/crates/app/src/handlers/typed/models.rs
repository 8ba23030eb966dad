//! `/model`, `/effort` and `/skills`.

use belay_protocol::{Effort, Error, ErrorCode, word_of};

use super::session_commands::change;
use super::table::misused;
use crate::Result;
use crate::app::App;
use crate::models::Choice;
use crate::open_workspaces::OpenWorkspace;
use crate::settings::Provider;

fn refuse_external(app: &App, open: &OpenWorkspace, session: &Option<String>) -> Result<()> {
    let Some(session) = session else { return Ok(()) };
    let found = app.find_agent(open, (&app.config()?, false), &app.session(session)?.agent);
    found.ok().and_then(|found| found.external).map_or(Ok(()), |agent| {
        let message = format!("{} uses a model of its own.", agent.title);
        Err(Error::new(ErrorCode::BadRequest, message, "Choose that in its own settings."))
    })
}

pub fn model(app: &App, open: &OpenWorkspace, session: &mut Option<String>, rest: &str) -> Result<String> {
    refuse_external(app, open, session)?;
    let config = app.config()?;
    let (asked, before) = (Choice::from_words(&config, rest), app.options(session.as_deref())?.choice());
    if let Some((first, _)) = rest.trim().split_once(char::is_whitespace).filter(|_| asked.provider.is_none()) {
        Provider::named(&config, Some(first))?;
    }
    let choice = asked.or(before);
    let provider = Provider::named(&config, choice.provider.as_deref())?;
    if !provider.has_server() {
        provider.address()?;
    }
    let name = provider.model_name(choice.model.clone())?;
    if rest.trim().is_empty() {
        let all: Vec<_> = Provider::all(&config).into_iter().map(|provider| provider.name).collect();
        return Ok(format!("The session uses {name} from {}. The providers are {}.", provider.name, all.join(", ")));
    }
    change(app, open, session, |options| {
        (options.provider, options.model) = (Some(provider.name.clone()), choice.model)
    })?;
    Ok(format!("From its next round on, the session uses {name} from {}.", provider.name))
}

pub fn effort(app: &App, open: &OpenWorkspace, session: &mut Option<String>, rest: &str) -> Result<String> {
    refuse_external(app, open, session)?;
    if !rest.trim().is_empty() {
        let effort = Effort::ALL.into_iter().find(|effort| word_of(effort).eq_ignore_ascii_case(rest.trim()));
        let effort = effort.ok_or_else(|| misused("/effort", &format!("has no level {:?}", rest.trim())))?;
        change(app, open, session, |options| options.effort = effort)?;
    }
    Ok(match app.options(session.as_deref())?.effort {
        Effort::Default => "The session's effort is its provider's.".to_owned(),
        effort => format!("The session's effort is {}.", word_of(effort)),
    })
}

pub fn skills(app: &App, open: &OpenWorkspace) -> Result<String> {
    let skills = app.skills(open, false)?;
    if skills.all.is_empty() {
        let folder = skills.user_folder.display();
        return Ok(format!(
            "There are no skills. One is a folder with a SKILL.md, in {folder} or in this workspace's .agents/skills."
        ));
    }
    let row = |skill: &belay_protocol::Skill| {
        format!(
            "/{}\n    {}",
            skill.name,
            skill.error.as_ref().map_or_else(|| skill.description.clone(), ToString::to_string)
        )
    };
    Ok(skills.all.iter().map(row).collect::<Vec<_>>().join("\n"))
}
