//! Landlock binds the thread that asks for it, and what that thread starts. It only grants, so to
//! leave a folder out, all that lies beside the way to it is granted instead.

use std::path::{Path, PathBuf};
use std::process::Command;

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetError,
    RulesetStatus, path_beneath_rules,
};

use super::confinement::{Confinement, existing};

/// The first that can keep a file from being truncated.
const VERSION: ABI = ABI::V3;
const DEVICES: [&str; 7] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/random"];

pub fn is_available() -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset.handle_access(AccessFs::from_all(VERSION)).and_then(Ruleset::create).is_ok()
}

pub fn enter<T: Send>(
    confinement: &Confinement,
    mut command: Command,
    spawn: impl FnOnce(Command) -> T + Send,
) -> Result<T, String> {
    let hidden = existing(&confinement.hidden).into_iter().filter(|path| path.is_dir()).collect::<Vec<_>>();
    let unwritten = [existing(&confinement.read_only), hidden.clone()].concat();
    let mut writable: Vec<_> =
        confinement.surely_writable().iter().flat_map(|path| all_but(path, &unwritten)).collect();
    writable.extend(existing(&confinement.scratch));
    // Nothing new can be made in a temp folder that holds what is left out, so another is named.
    if let Ok(usual) = std::env::temp_dir().canonicalize()
        && !writable.iter().any(|path| usual.starts_with(path))
    {
        let own = usual.join(format!("belay-commands-{}", rustix::process::getuid().as_raw()));
        if belay_storage::create_private_folder(&own).is_ok() && !own.is_symlink() {
            command.env("TMPDIR", &own);
            writable.push(own);
        }
    }
    let readable = [all_but(Path::new("/"), &hidden), existing(&confinement.shown)].concat();
    let restrict = || -> Result<RulesetStatus, RulesetError> {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(VERSION))?;
        if !confinement.network {
            ruleset = ruleset.handle_access(AccessNet::ConnectTcp)?;
        }
        let status = (ruleset.create()?)
            .add_rules(path_beneath_rules(["/"], AccessFs::ReadDir))?
            .add_rules(path_beneath_rules(&readable, AccessFs::from_read(VERSION)))?
            .add_rules(path_beneath_rules(&writable, AccessFs::from_all(VERSION)))?
            .add_rules(path_beneath_rules(DEVICES, AccessFs::from_file(VERSION)))?
            .restrict_self()?;
        Ok(status.ruleset)
    };
    let confined = || match restrict().map_err(|error| error.to_string())? {
        RulesetStatus::NotEnforced => Err("the kernel did not enforce Landlock".to_owned()),
        _ => Ok(spawn(command)),
    };
    std::thread::scope(|scope| scope.spawn(confined).join()).unwrap_or_else(|_| Err("its thread failed".to_owned()))
}

/// The fewest paths that cover `path` without `left_out`. A link would grant what it leads to.
fn all_but(path: &Path, left_out: &[PathBuf]) -> Vec<PathBuf> {
    if path.is_symlink() || left_out.iter().any(|other| path.starts_with(other)) {
        return Vec::new();
    }
    if !left_out.iter().any(|other| other.starts_with(path)) {
        return vec![path.to_owned()];
    }
    std::fs::read_dir(path).into_iter().flatten().flatten().flat_map(|entry| all_but(&entry.path(), left_out)).collect()
}
