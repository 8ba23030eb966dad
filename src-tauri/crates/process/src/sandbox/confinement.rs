//! What a command may reach, in words that each sandbox translates.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::environment::{find_program, variable};

/// A later list overrules an earlier one. All else can be read and not written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Confinement {
    pub writable: Vec<PathBuf>,
    /// Whole folders that are not written even where they lie in a writable one, such as the temp folder.
    pub read_only: Vec<PathBuf>,
    /// Folders within a read-only one that can be written.
    pub scratch: Vec<PathBuf>,
    /// Paths within a workspace that are not written. They need not exist.
    pub protected: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    /// Folders within a hidden one that can be read.
    pub shown: Vec<PathBuf>,
    pub network: bool,
}

/// A program, the variable that moves its folder, that folder's usual place in the home folder,
/// and the caches within. Programs and settings that lie beside them stay read-only.
const CACHES: [(&str, &str, &str, &[&str]); 12] = [
    ("", "XDG_CACHE_HOME", if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" }, &[""]),
    ("cargo", "CARGO_HOME", ".cargo", &["registry", "git", ".package-cache", ".package-cache-mutate", ".global-cache"]),
    ("npm", "npm_config_cache", ".npm", &[""]),
    ("pnpm", "PNPM_HOME", if cfg!(target_os = "macos") { "Library/pnpm" } else { ".local/share/pnpm" }, &["store"]),
    ("yarn", "YARN_GLOBAL_FOLDER", ".yarn/berry", &[""]),
    ("bun", "BUN_INSTALL", ".bun", &["install/cache"]),
    ("uv", "UV_CACHE_DIR", ".cache/uv", &[""]),
    ("go", "GOPATH", "go", &["pkg"]),
    ("mvn", "", ".m2", &["repository"]),
    ("java", "GRADLE_USER_HOME", ".gradle", &["caches", "daemon", "native", "wrapper", ".tmp"]),
    ("dotnet", "NUGET_PACKAGES", ".nuget/packages", &[""]),
    ("ccache", "CCACHE_DIR", ".cache/ccache", &[""]),
];
const MORE_CACHES: [&str; 5] = ["CARGO_TARGET_DIR", "GOCACHE", "GOMODCACHE", "PIP_CACHE_DIR", "NPM_CONFIG_CACHE"];

impl Confinement {
    /// The temp folder is writable, and the sockets through which a command could start another
    /// outside are hidden.
    pub fn least() -> Self {
        let writable = [PathBuf::from("/tmp")].into_iter().chain(folder("TMPDIR")).collect();
        let address = variable("DBUS_SESSION_BUS_ADDRESS").and_then(|value| value.to_str()).unwrap_or_default();
        let buses = address.split([';', ',', ':']).filter_map(|part| part.strip_prefix("path=")).map(PathBuf::from);
        let runtime = folder("XDG_RUNTIME_DIR").into_iter().chain(runtime_folder());
        let sockets = runtime.flat_map(|base| ["bus", "systemd", "docker.sock", "podman"].map(|name| base.join(name)));
        let system = ["/run/dbus/system_bus_socket", "/run/systemd/private", "/var/run/docker.sock"].map(PathBuf::from);
        Self { writable, hidden: buses.chain(sockets).chain(system).collect(), network: true, ..Self::default() }
    }

    /// Each adds to a command's start, so one that only reads goes without them.
    ///
    /// A command could not make a cache's folder in the read-only home, so that is made here for
    /// each installed program, unless it would lie in one of `workspaces`.
    pub fn allow_caches(&mut self, workspaces: &[PathBuf]) {
        self.writable.extend(["/var/tmp", "/dev/shm"].map(PathBuf::from));
        self.writable.extend(MORE_CACHES.into_iter().filter_map(folder));
        for (program, name, usual, caches) in CACHES {
            let Some(base) = folder(name).or_else(|| Some(folder("HOME")?.join(usual))) else { continue };
            let paths: Vec<PathBuf> = caches.iter().map(|cache| base.join(cache).components().collect()).collect();
            let is_wanted = || program.is_empty() || find_program(program).is_some();
            if !paths[0].exists() && !workspaces.iter().any(|root| base.starts_with(root)) && is_wanted() {
                // Without it, the program says for itself that it has no cache.
                let folders = paths.iter().zip(caches).filter(|(_, name)| !name.starts_with('.'));
                folders.for_each(|(path, _)| drop(std::fs::create_dir_all(path)));
            }
            self.writable.extend(paths);
        }
    }

    #[cfg(target_os = "linux")]
    pub(crate) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let Self { writable, read_only, scratch, protected, hidden, shown, network: _ } = self;
        [writable, read_only, scratch, protected, hidden, shown].into_iter().flatten()
    }

    /// Without those that are reached through a link which an earlier command could have made: it
    /// would open whatever it leads to.
    pub(super) fn surely_writable(&self) -> Vec<PathBuf> {
        let found: Vec<_> = self.writable.iter().filter_map(|path| Some((path, path.canonicalize().ok()?))).collect();
        let may_be_planted = |step: &Path| {
            let folder = || step.parent()?.canonicalize().ok();
            step.is_symlink() && folder().is_none_or(|folder| found.iter().any(|(_, open)| folder.starts_with(open)))
        };
        let sure = found.iter().filter(|(path, real)| *path == real || !path.ancestors().any(may_be_planted));
        BTreeSet::from_iter(sure.map(|(_, real)| real.clone())).into_iter().collect()
    }
}

fn folder(name: &str) -> Option<PathBuf> {
    variable(name).map(|value| Path::new(value).components().collect::<PathBuf>()).filter(|path| path.is_absolute())
}

#[cfg(unix)]
fn runtime_folder() -> Option<PathBuf> {
    Some(format!("/run/user/{}", rustix::process::getuid().as_raw()).into())
}

#[cfg(not(unix))]
fn runtime_folder() -> Option<PathBuf> {
    None
}

/// Those that exist, with no link on their way, each once and a folder before what it holds.
pub(super) fn existing(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut found: Vec<_> = paths.iter().filter_map(|path| Path::canonicalize(path).ok()).collect();
    found.sort();
    found.dedup();
    found
}
