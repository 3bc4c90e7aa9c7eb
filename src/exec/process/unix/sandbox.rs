//! Linux: confines programs with Landlock, and with seccomp where that falls short.
//!
//! A keeper calls [`isolate`] once, and all that it starts inherits the effect. Each program then
//! enters a [`Domain`] of its own, which also keeps it from signalling or inspecting the keeper.

use std::collections::BTreeMap;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::mount::{MountPropagationFlags, mount_bind, mount_change};
use rustix::process::{getegid, geteuid};
use rustix::thread::{
    CapabilitySet, UnshareFlags, capabilities, set_capabilities, set_no_new_privs, unshare_unsafe,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule, TargetArch,
};

use super::syscalls;
use crate::exec::process::confinement::{Confinement, Isolation};
use crate::exec::process::launch::Launch;

const SHARED_MEMORY: &str = "/dev/shm";

/// Before Linux 6.2, Landlock cannot keep a program from truncating any file.
pub fn can_confine() -> bool {
    static CAN: LazyLock<bool> =
        LazyLock::new(|| syscalls::IS_KNOWN && handles(AccessFs::Truncate));
    *CAN
}

fn handles(access: AccessFs) -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset
        .handle_access(access)
        .and_then(Ruleset::create)
        .is_ok()
}

/// The rules for the files of one launch.
pub struct Domain(OwnedFd);

impl Domain {
    pub fn new(launch: &Launch, confinement: &Confinement) -> io::Result<Self> {
        let rules = rules(launch.folder.as_ref(), confinement).map_err(io::Error::other)?;
        rules.map(Self).ok_or(io::ErrorKind::Unsupported.into())
    }

    /// This only makes system calls, so it can be called between fork and exec.
    pub fn enter(&self) -> io::Result<()> {
        set_no_new_privs(true)?;
        // SAFETY: the call takes a descriptor that this value owns, and no memory.
        match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.0.as_raw_fd(), 0) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

fn rules(folder: &Path, confinement: &Confinement) -> Result<Option<OwnedFd>, RulesetError> {
    let Isolation::OfRun { has_shared_memory } = confinement.isolation else {
        let all = AccessFs::from_all(ABI::V3);
        return Ok(grant(Ruleset::default(), confinement, all)?.into());
    };
    let all = AccessFs::from_all(ABI::V9);
    let ruleset = Ruleset::default().scope(Scope::Signal | Scope::AbstractUnixSocket)?;
    let shared = has_shared_memory.then_some(SHARED_MEMORY);
    // Where it is the system's own, the names of other programs' files in it stay unknown.
    let of_locks = AccessFs::MakeReg
        | AccessFs::ReadFile
        | AccessFs::WriteFile
        | AccessFs::Truncate
        | AccessFs::RemoveFile;
    let rules = grant(ruleset, confinement, all)?
        .add_rules(path_beneath_rules([folder], all))?
        .add_rules(path_beneath_rules(shared, of_locks))?;
    Ok(rules.into())
}

fn grant(
    ruleset: Ruleset,
    confinement: &Confinement,
    all: BitFlags<AccessFs>,
) -> Result<landlock::RulesetCreated, RulesetError> {
    ruleset
        .handle_access(all)?
        .create()?
        .add_rules(path_beneath_rules(
            &confinement.readable,
            AccessFs::from_read(ABI::V3),
        ))?
        .add_rules(path_beneath_rules(&confinement.listable, AccessFs::ReadDir))?
        .add_rules(path_beneath_rules(&confinement.writable, all))
}

/// Restricts this process, which must have one thread, in all that is not about reading and writing
/// files. `folder` is where its programs run.
pub fn isolate(folder: &Path, has_shared_memory: bool) -> io::Result<()> {
    if has_shared_memory {
        // Many containers allow no namespace. The system's own `/dev/shm` serves there.
        let _ = mount_as_shared_memory(folder);
    }
    // Root keeps only its right to files of other owners, which Landlock bounds.
    let mut own = capabilities(None)?;
    own.permitted &= CapabilitySet::DAC_OVERRIDE;
    (own.effective, own.inheritable) = (own.permitted, CapabilitySet::empty());
    set_capabilities(None, own)?;
    for filter in filters().map_err(io::Error::other)? {
        seccompiler::apply_filter(&filter).map_err(io::Error::other)?;
    }
    Ok(())
}

/// What a program leaves in `/dev/shm` then goes when its folder is emptied.
fn mount_as_shared_memory(folder: &Path) -> io::Result<()> {
    // SAFETY: only `FILES` makes `unshare` unsafe, and it is not among the flags.
    let unshare = |flags| unsafe { unshare_unsafe(UnshareFlags::NEWNS | flags) };
    let (user, group) = (geteuid().as_raw(), getegid().as_raw());
    if unshare(UnshareFlags::empty()).is_err() {
        unshare(UnshareFlags::NEWUSER)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
        fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    }
    mount_change(
        "/",
        MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC,
    )?;
    Ok(mount_bind(folder, SHARED_MEMORY)?)
}

fn filters() -> Result<[BpfProgram; 2], seccompiler::BackendError> {
    let when = |argument, operator, value: i32| {
        let condition =
            SeccompCondition::new(argument, SeccompCmpArgLen::Dword, operator, value as u64)?;
        SeccompRule::new(vec![condition])
    };
    let always =
        |calls: &[libc::c_long]| BTreeMap::from_iter(calls.iter().map(|&call| (call, Vec::new())));
    let mut refused = always(syscalls::REFUSED);
    refused.insert(libc::SYS_prlimit64, vec![when(0, SeccompCmpOp::Ne, 0)?]);
    if handles(AccessFs::ResolveUnix) {
        refused.insert(
            libc::SYS_socket,
            vec![when(0, SeccompCmpOp::Ne, libc::AF_UNIX)?],
        );
    } else {
        // Nothing would keep a socket from a daemon's. One of a pair of datagram sockets can send anywhere.
        refused.insert(libc::SYS_socket, Vec::new());
        let is_datagram = when(
            1,
            SeccompCmpOp::MaskedEq(libc::SOCK_DGRAM as u64),
            libc::SOCK_DGRAM,
        )?;
        refused.insert(libc::SYS_socketpair, vec![is_datagram]);
    }
    let filter = |calls, error: i32| {
        let machine = TargetArch::try_from(std::env::consts::ARCH)?;
        SeccompFilter::new(
            calls,
            SeccompAction::Allow,
            SeccompAction::Errno(error as u32),
            machine,
        )?
        .try_into()
    };
    Ok([
        filter(refused, libc::EACCES)?,
        filter(always(syscalls::IGNORED), 0)?,
    ])
}
