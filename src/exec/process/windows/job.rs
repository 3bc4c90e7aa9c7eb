//! A job object: a tree of processes that is measured and ended as one.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetProcessTimes,
};

use crate::exec::process::execution::UsageSample;

// The documented way to resume needs the thread's handle, which `Child` does not give.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct JobObject {
    job: OwnedHandle,
    root: OwnedHandle,
}

impl JobObject {
    /// The program starts suspended, so that it cannot have a child before it is in the job.
    pub fn spawn(mut command: Command) -> io::Result<(Self, Child)> {
        // SAFETY: null asks for default security and no name. A handle that is not null is ours to
        // own.
        let job = unsafe {
            let handle = CreateJobObjectW(null(), null());
            check(i32::from(!handle.is_null()))?;
            OwnedHandle::from_raw_handle(handle)
        };
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let mut child = command
            .creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP)
            .spawn()?;
        let (raw_job, process, size) = (
            job.as_raw_handle(),
            child.as_raw_handle(),
            size_of_val(&limits) as u32,
        );
        // SAFETY: both handles are open, and `limits` is the structure of that class, with its
        // size.
        let started = unsafe {
            check(SetInformationJobObject(
                raw_job,
                JobObjectExtendedLimitInformation,
                (&raw const limits).cast(),
                size,
            ))
            .and_then(|()| check(AssignProcessToJobObject(raw_job, process)))
            .and_then(|()| check(i32::from(NtResumeProcess(process) >= 0)))
        };
        match started.and_then(|()| child.as_handle().try_clone_to_owned()) {
            Ok(root) => Ok((Self { job, root }, child)),
            Err(error) => child.kill().and(Err(error)),
        }
    }

    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
    }

    /// Memory is the first process's resident peak. A job knows only committed memory, so that is
    /// used when there are more processes, as under a shell.
    pub fn sample(&self) -> UsageSample {
        let accounts: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
            self.query(JobObjectBasicAccountingInformation);
        let limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION =
            self.query(JobObjectExtendedLimitInformation);
        let mut counters = PROCESS_MEMORY_COUNTERS::default();
        let [mut created, mut ended, mut kernel, mut user] = Default::default();
        // SAFETY: the handle is open, and each pointer is to a live structure of the type that is
        // filled.
        unsafe {
            GetProcessMemoryInfo(
                self.root.as_raw_handle(),
                &mut counters,
                size_of_val(&counters) as u32,
            );
            GetProcessTimes(
                self.root.as_raw_handle(),
                &mut created,
                &mut ended,
                &mut kernel,
                &mut user,
            );
        }
        let own_time = [kernel, user]
            .map(|time| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime));
        let job_time = (accounts.TotalUserTime + accounts.TotalKernelTime) as u64;
        let committed = if accounts.TotalProcesses > 1 {
            limits.PeakJobMemoryUsed
        } else {
            0
        };
        UsageSample {
            cpu: Duration::from_nanos(100 * job_time.max(own_time.iter().sum())),
            memory: counters.PeakWorkingSetSize.max(committed) as u64,
            wants_cpu: false,
        }
    }

    fn query<T: Default>(&self, class: i32) -> T {
        let mut facts = T::default();
        let (job, size) = (self.job.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the handle is open, `size` bytes are written at most, and `T` is plain integers.
        unsafe { QueryInformationJobObject(job, class, (&raw mut facts).cast(), size, null_mut()) };
        facts
    }
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}
