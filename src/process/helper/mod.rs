//! The helper process: from its start before `main` to its loop over requests.

#[cfg(target_os = "linux")]
mod footprint;
mod scratch;
mod spawn;
#[cfg_attr(target_os = "linux", path = "tree_linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "tree_other.rs")]
mod tree;
mod wake;
mod watch;

use std::ffi::CStr;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::Level;
#[cfg(target_os = "linux")]
use super::contain::{self, Containment};
use super::link::Refusal;
use super::wire::{self, Greeting, Launch, Reply, Request, Setup};
use scratch::Scratch;
use spawn::Spawner;
use wake::Wake;
use watch::Watch;

/// The environment variable that makes a process a helper. Its value names the level.
pub const MARK: &CStr = c"TRIBUNAL_HELPER";

/// Runs before `main` in any program that links this crate, so a library user needs no set-up.
#[used]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(target_vendor = "apple"), unsafe(link_section = ".init_array"))]
static DIVERT: extern "C" fn() = divert;

extern "C" fn divert() {
    // SAFETY: no other thread exists yet to change the environment.
    let mark = unsafe { libc::getenv(MARK.as_ptr()).as_ref().map(|value| CStr::from_ptr(value)) };
    let is_named =
        |level: &Level| mark.is_some_and(|mark| mark.to_bytes() == level.name().as_bytes());
    let Some(level) = Level::BEST_FIRST.into_iter().find(is_named) else { return };
    if rustix::net::sockopt::socket_type(rustix::stdio::stdin()).is_ok() {
        // SAFETY: the judge passes its socket as descriptor 0, and `main` is never reached.
        unsafe {
            let ended = serve(&UnixStream::from_raw_fd(0), level);
            libc::_exit(
                ended.is_err_and(|error| error.kind() != io::ErrorKind::UnexpectedEof).into(),
            );
        }
    }
}

const SMALL_KIB: u64 = 8 << 10;

/// What a helper keeps between runs.
struct Helper<'a> {
    socket: &'a UnixStream,
    scratch: Scratch,
    spawner: Spawner,
    wake: Wake,
    /// The least memory that a run has used.
    least_kib: u64,
}

fn serve(socket: &UnixStream, level: Level) -> io::Result<()> {
    detach();
    let entered = enter(level);
    let (setup, _) = wire::receive::<Setup>(socket)?;
    let mut helper = match entered.and_then(|()| Helper::new(socket, level, &setup)) {
        Ok(helper) => helper,
        Err(Refusal::Unavailable(reason)) => {
            return wire::send(socket, &Greeting::Unavailable(reason), &[]);
        }
        Err(Refusal::Failed(cause)) => return wire::send(socket, &Greeting::Failed(cause), &[]),
    };
    wire::send(socket, &Greeting::Ready { scratch: helper.scratch.path().into() }, &[])?;
    helper.get_ready(true)?;
    let mut unplaced = None;
    loop {
        helper.wake.wait_for(socket)?;
        match wire::receive(socket)? {
            (Request::Place(name), mut files) => {
                unplaced = unplaced.or(helper.scratch.place(&name, files.pop()).err())
            }
            (Request::Start(launch), streams) => match unplaced.take() {
                Some(error) => helper.refuse("copying its files", &error)?,
                None => helper.run(&launch, streams)?,
            },
            (Request::Stop, _) => {}
        }
    }
}

/// The part of containment that does not depend on what is to be run.
#[cfg(target_os = "linux")]
fn enter(level: Level) -> Result<(), Refusal> {
    if level == Level::Namespaces {
        contain::enter_namespaces()?;
    }
    footprint::prepare();
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn enter(level: Level) -> Result<(), Refusal> {
    if level == Level::None {
        Ok(())
    } else {
        Err(Refusal::Unavailable("this is not Linux".to_owned()))
    }
}

impl<'a> Helper<'a> {
    fn new(socket: &'a UnixStream, level: Level, setup: &Setup) -> Result<Self, Refusal> {
        // The handlers come first, so that no signal leaves the scratch folder behind.
        let wake = Wake::new(level != Level::Namespaces)?;
        let scratch = match level {
            #[cfg(target_os = "linux")]
            Level::Namespaces => {
                Scratch::new(contain::mount_view(&setup.profile)?, true, &setup.profile)
            }
            _ => Scratch::make(setup.temporary.as_ref(), &setup.profile)?,
        };
        #[cfg(target_os = "linux")]
        footprint::finish_preparing();
        let spawner = Spawner::new(
            &setup.profile,
            #[cfg(target_os = "linux")]
            Containment::new(level, setup, scratch.path())?,
        );
        Ok(Self { socket, scratch, spawner, wake, least_kib: u64::MAX })
    }

    fn run(&mut self, launch: &Launch, streams: Vec<OwnedFd>) -> io::Result<()> {
        let started = std::time::Instant::now();
        let leader = match self.spawner.spawn(launch, &streams) {
            Ok(leader) => leader,
            Err((step, error)) => return self.refuse(step, &error),
        };
        let usage = Watch::new(leader, launch, streams, started).until_the_end(
            self.socket,
            &self.wake,
            &self.scratch,
        );
        let mut usage = usage?;
        if self.scratch.was_used() {
            usage.breach = usage.breach.or(self.scratch.is_full(0).then_some(super::Breach::Disk));
            for (name, file) in self.scratch.collect(&launch.collect) {
                wire::send(self.socket, &Reply::File(name), &[file.as_fd()])?;
            }
            self.scratch.empty()?;
        }
        wire::send(self.socket, &Reply::Ended(usage), &[])?;
        // Watching a longer run has brought in more of the helper's code, which matters only
        // beside a small program.
        self.least_kib = self.least_kib.min(usage.memory_kib);
        self.get_ready(usage.wall >= watch::TICK && self.least_kib < SMALL_KIB)
    }

    #[cfg(target_os = "linux")]
    fn get_ready(&mut self, shrink: bool) -> io::Result<()> {
        self.spawner.containment.renew()?;
        if shrink {
            footprint::shrink();
        }
        Ok(())
    }

    #[cfg(not(target_os = "linux"))]
    fn get_ready(&mut self, _shrink: bool) -> io::Result<()> {
        Ok(())
    }

    fn refuse(&self, step: &str, error: &io::Error) -> io::Result<()> {
        let errno = error.raw_os_error().unwrap_or(libc::EINVAL);
        wire::send(self.socket, &Reply::NotStarted(step.to_owned(), errno), &[])
    }
}

/// Drops what the judge's own parent handed down, and sets the limits that all runs inherit.
fn detach() {
    // Each of these fails only where there is nothing to change or no way to.
    let _ = leave_the_terminal();
    tree::close_inherited_files();
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    // A finite stack limit would also be the size of every thread's stack.
    for resource in [Resource::Stack, Resource::Nofile] {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
    }
    // One byte, unlike none, also stops a core dump that is piped to a crash reporter.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(1), maximum: Some(1) });
}

/// Puts this process out of the reach of Ctrl-C. Linux gives each session an equal share of the
/// processor, so a judge that was started with `nice` keeps its session and takes only a group.
fn leave_the_terminal() -> io::Result<()> {
    if rustix::process::getpriority_process(None)? > 0 {
        return Ok(rustix::process::setpgid(None, None)?);
    }
    Ok(rustix::process::setsid().map(drop)?)
}
