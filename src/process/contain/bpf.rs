//! Just enough of classic BPF for a seccomp filter in which each rule has its own result.

use std::io;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W,
    sock_filter,
};

use super::checked;

/// The kernel's name for this processor's system calls, where a filter has been written for them.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(target_arch = "aarch64") {
    Some(0xC000_00B7)
} else {
    None
};

pub const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;

/// The call is not made, and fails with `errno`; with 0 it seems to succeed.
pub const fn fail(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

/// A condition on a call's arguments.
#[derive(Clone, Copy)]
pub enum When {
    Always,
    /// The low 32 bits of an argument, under a mask, have a value.
    Masked {
        argument: u32,
        mask: u32,
        value: u32,
    },
    /// The last argument is this, in all 64 bits.
    Last(u64),
}

impl When {
    pub fn is(argument: u32, value: u32) -> Self {
        Self::Masked { argument, mask: u32::MAX, value }
    }
}

pub struct Filter(Vec<sock_filter>);

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

/// Skips `count` instructions unless the loaded value passes `test`.
fn unless(test: u32, k: u32, count: usize) -> sock_filter {
    sock_filter { jf: count as u8, ..statement(BPF_JMP | test | BPF_K, k) }
}

fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn give(result: u32) -> sock_filter {
    statement(BPF_RET | BPF_K, result)
}

impl Filter {
    /// Kills on a foreign ABI, and refuses every call numbered above `newest`.
    pub fn new(newest: u32) -> Self {
        let native = sock_filter { jt: 1, ..unless(BPF_JEQ, ARCHITECTURE.unwrap_or(0), 0) };
        let kill = give(libc::SECCOMP_RET_KILL_PROCESS);
        Self(vec![
            load(4),
            native,
            kill,
            load(0),
            unless(BPF_JGT, newest, 1),
            give(fail(libc::ENOSYS)),
        ])
    }

    /// For each of `calls`, the first case that holds gives the result; with none it is allowed.
    pub fn rule(&mut self, calls: &[libc::c_long], cases: &[(When, u32)]) {
        let mut body = Vec::new();
        for &(when, result) in cases {
            match when {
                When::Always => {}
                When::Masked { argument, mask, value } => {
                    body.extend([
                        load(16 + 8 * argument),
                        statement(BPF_ALU | BPF_AND | BPF_K, mask),
                        unless(BPF_JEQ, value, 1),
                    ]);
                }
                When::Last(value) => {
                    body.extend([
                        load(56),
                        unless(BPF_JEQ, value as u32, 3),
                        load(60),
                        unless(BPF_JEQ, (value >> 32) as u32, 1),
                    ]);
                }
            }
            body.push(give(result));
        }
        if !matches!(cases.last(), Some((When::Always, _))) {
            body.push(give(ALLOW));
        }
        for (at, &call) in calls.iter().enumerate() {
            let later = calls.len() - 1 - at;
            self.0.push(sock_filter {
                jt: later as u8,
                ..unless(BPF_JEQ, call as u32, if later == 0 { body.len() } else { 0 })
            });
        }
        self.0.extend(body.into_iter().filter(|_| !calls.is_empty()));
    }

    /// Allows every call that no rule has named.
    pub fn finish(mut self) -> Self {
        self.0.push(give(ALLOW));
        self
    }

    /// Installs it with `value` in the place of each constant `stand_in`. Does not allocate.
    pub fn install_with(&self, stand_in: u32, value: u32) -> io::Result<()> {
        let mut copy = [give(ALLOW); 64];
        let copy = copy.get_mut(..self.0.len()).ok_or(io::ErrorKind::InvalidInput)?;
        for (step, original) in copy.iter_mut().zip(&self.0) {
            *step = sock_filter {
                k: if original.k == stand_in { value } else { original.k },
                ..*original
            };
        }
        install(copy)
    }

    pub fn install(&self) -> io::Result<()> {
        install(&self.0)
    }
}

fn install(steps: &[sock_filter]) -> io::Result<()> {
    ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?;
    let program = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_ptr().cast_mut() };
    // Older kernels would otherwise turn on mitigations that slow a solution down.
    let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel copies the program, which is live and of the length given.
    checked(unsafe {
        libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program)
    })
    .map(drop)
}
