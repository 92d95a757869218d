//! Reads and writes the memory of a program's thread, for the arguments and results of its system calls.
#![allow(unsafe_code)]

use std::time::Duration;

use libc::{iovec, pid_t};

/// Fills as much of `buffer` as is mapped, and says how much that was.
pub fn read(thread: pid_t, address: u64, buffer: &mut [u8]) -> usize {
    let local = iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
    let remote = iovec { iov_base: address as _, iov_len: buffer.len() };
    // SAFETY: the local range is `buffer`; the kernel checks the remote one.
    unsafe { libc::process_vm_readv(thread, &local, 1, &remote, 1, 0) }.max(0) as usize
}

/// Says whether all of `bytes` were written.
pub fn write(thread: pid_t, address: u64, bytes: &[u8]) -> bool {
    let local = iovec { iov_base: bytes.as_ptr().cast_mut().cast(), iov_len: bytes.len() };
    let remote = iovec { iov_base: address as _, iov_len: bytes.len() };
    // SAFETY: the local range is `bytes`, which is only read; the kernel checks the remote one.
    unsafe { libc::process_vm_writev(thread, &local, 1, &remote, 1, 0) == bytes.len() as isize }
}

/// Reads a `struct timespec`.
pub fn read_time(thread: pid_t, address: u64) -> Option<Duration> {
    let mut bytes = [0; 16];
    (read(thread, address, &mut bytes) == bytes.len()).then_some(())?;
    let &[seconds, nanoseconds] = bytes.as_chunks().0 else { return None };
    let nanoseconds = u32::try_from(i64::from_ne_bytes(nanoseconds)).ok().filter(|&n| n < 1_000_000_000)?;
    Some(Duration::new(i64::from_ne_bytes(seconds).try_into().ok()?, nanoseconds))
}

pub fn write_time(thread: pid_t, address: u64, time: Duration) -> bool {
    write(thread, address, [time.as_secs(), time.subsec_nanos().into()].map(u64::to_ne_bytes).as_flattened())
}
