use std::sync::atomic::Ordering::Relaxed;

use belay_agent::operate_as_user;
use belay_protocol::*;
use belay_workspace::{Access, Editor, Roots, Writer, fuzzy_matches};

use crate::Result;
use crate::app::App;

pub fn list(app: &App, request: AtPath) -> Result<Vec<FolderEntry>> {
    let open = app.workspaces.get(&request.workspace)?;
    let paths = &open.workspace.paths;
    let folder = paths.resolve(&request.path, Access::Read)?;
    open.watch_folder(folder.under(paths.root()));
    let mut entries = paths.list_folder(&folder)?;
    // Through a link, entries keep the path by which they were reached.
    let prefix = request.path.trim_end_matches('/');
    for entry in entries.iter_mut().filter(|_| !folder.is_root() || !matches!(prefix, "" | ".")) {
        entry.path = format!("{prefix}/{}", entry.name);
    }
    Ok(entries)
}

pub fn read(app: &App, request: AtPath) -> Result<FileContent> {
    let open = app.workspaces.get(&request.workspace)?;
    let paths = &open.workspace.paths;
    if let Some(folder) = paths
        .resolve(&request.path, Access::Read)?
        .under(paths.root())
        .parent()
        .filter(|folder| folder.starts_with(paths.root()))
    {
        open.watch_folder(folder.to_owned());
    }
    match belay_database::is_sqlite_file(&paths.resolve(&request.path, Access::Read)?.under(paths.root())) {
        Some(bytes) => Ok(FileContent::Database { bytes }),
        None => Ok(open.workspace.read_for_editor(&request.path)?),
    }
}

pub fn save(app: &App, request: SaveFile) -> Result<Saved> {
    let workspace = &app.workspaces.get(&request.workspace)?.workspace;
    Ok(Saved { version: workspace.save_from_editor(&request.path, &request.text, request.version.as_deref())? })
}

pub fn put_buffer(app: &App, request: PutBuffer) -> Result<Done> {
    let workspace = &app.workspaces.get(&request.workspace)?.workspace;
    let unsaved =
        request.text.map(|text| UnsavedText { text, version: request.version.unwrap_or_default(), base: None });
    workspace.buffers.put(&workspace.paths.resolve(&request.path, Access::Read)?, unsaved.as_ref())?;
    Ok(Done {})
}

pub fn read_buffer(app: &App, request: AtPath) -> Result<Option<UnsavedText>> {
    let workspace = &app.workspaces.get(&request.workspace)?.workspace;
    Ok(workspace.buffers.get(&workspace.paths.resolve(&request.path, Access::Read)?)?)
}

pub fn operate(app: &App, request: Operate) -> Result<StoredValue> {
    let open = app.workspaces.get(&request.workspace)?;
    let roots = Roots::new(open.workspace.clone(), []);
    let mut answer = app
        .gauged(request.ticket.as_deref(), |gauge| {
            operate_as_user(&roots, &request.operation, request.arguments, gauge)
        })?
        .answer;
    if let Some(serde_json::Value::String(content)) = answer.get_mut("content") {
        app.masked_values(&open.name).masks()?.hide(content);
    }
    Ok(StoredValue(answer))
}

pub fn find(app: &App, request: FindFiles) -> Result<Vec<FileMatch>> {
    let files = app.workspaces.get(&request.workspace)?.file_list();
    Ok(fuzzy_matches(&files, &request.query, request.limit.unwrap_or(50).min(1000) as usize))
}

pub fn read_outside(_: &App, request: ReadOutside) -> Result<FileContent> {
    if !std::path::Path::new(&request.path).is_absolute() {
        return Err(Error::new(
            ErrorCode::BadRequest,
            "The path is not absolute.",
            "`files.read` takes a workspace's own files.",
        ));
    }
    Ok(belay_workspace::read_outside(request.path.as_ref())?)
}

pub fn copy(app: &App, request: CopyEntry) -> Result<Done> {
    let workspace = &app.workspaces.get(&request.workspace)?.workspace;
    app.gauged(request.ticket.as_deref(), |gauge| workspace.copy(&request.from, &request.to, gauge))?;
    Ok(Done {})
}

pub fn trash(app: &App, request: Trash) -> Result<Done> {
    let workspace = &app.workspaces.get(&request.workspace)?.workspace;
    app.gauged(request.ticket.as_deref(), |gauge| workspace.trash(&request.paths, gauge))?;
    Ok(Done {})
}

pub fn search(app: &App, request: SearchFiles) -> Result<SearchResults> {
    let open = app.workspaces.get(&request.workspace)?;
    let number = open.searches.fetch_add(1, Relaxed) + 1;
    let results = open.workspace.search(&request, &|| open.searches.load(Relaxed) != number)?;
    results.ok_or_else(|| Error::new(ErrorCode::Cancelled, "A newer search took its place.", "Use that one's results."))
}

pub fn apply_edits(app: &App, request: ApplyEdits) -> Result<Done> {
    let roots = Roots::new(app.workspaces.get(&request.workspace)?.workspace.clone(), []);
    app.gauged(request.ticket.as_deref(), |gauge| {
        let mut editor = Editor::new(&roots, Writer::User { action: "edit" });
        for (index, file) in request.files.iter().enumerate() {
            gauge.between(0, 20).pass(index, request.files.len())?;
            editor.apply_edits(file)?;
        }
        editor.finish_watched(false, gauge.between(20, 100))?;
        Ok(Done {})
    })
}
