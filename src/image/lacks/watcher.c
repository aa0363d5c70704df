/*
 * jvmdb-watch THREAD TRACE
 *
 * Appends to TRACE what THREAD and its descendants ask of the kernel, however they are linked and
 * whatever their environment, and stops those that outlast the run. It exits with 0 once a child
 * of its own has attached.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/background.h"
#include "base/file.h"
#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "image/lacks/records.h"

#define LOADER "*/ld-*.so*"
#define OPTIONS                                                                                   \
	(PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | \
	 PTRACE_O_TRACEEXEC | PTRACE_O_EXITKILL)

enum {
	TICK_MICROSECONDS = 50000,
	TICKS_TO_END = 100, /* after SIGTERM */
};

/* The calls that take a path. Its directory, if it has one, is the argument before it. */
static const struct kind {
	uint64_t number;
	enum trace_mark mark; /* if it succeeds; TRACE_READ stands for any opening */
	unsigned path;
	bool has_directory;
} kinds[] = {
	{ SYS_openat, TRACE_READ, 1, true },         { SYS_execve, TRACE_STARTED, 0, false },
	{ SYS_execveat, TRACE_STARTED, 1, true },    { SYS_mkdirat, TRACE_MADE, 1, true },
	{ SYS_readlinkat, TRACE_RESOLVED, 1, true }, { SYS_renameat2, TRACE_WRITTEN, 3, true },
	{ SYS_faccessat, TRACE_FOUND, 1, true },     { SYS_statx, TRACE_FOUND, 1, true },
	{ SYS_chdir, TRACE_FOUND, 0, false },        { SYS_getdents64, TRACE_LISTED, 1, true },
#ifdef SYS_openat2
	{ SYS_openat2, TRACE_READ, 1, true },        { SYS_faccessat2, TRACE_FOUND, 1, true },
#endif
#ifdef SYS_newfstatat
	{ SYS_newfstatat, TRACE_FOUND, 1, true },
#endif
#ifdef SYS_renameat
	{ SYS_renameat, TRACE_WRITTEN, 3, true },
#endif
#ifdef SYS_open
	{ SYS_open, TRACE_READ, 0, false },          { SYS_mkdir, TRACE_MADE, 0, false },
	{ SYS_readlink, TRACE_RESOLVED, 0, false },  { SYS_rename, TRACE_WRITTEN, 1, false },
	{ SYS_access, TRACE_FOUND, 0, false },       { SYS_stat, TRACE_FOUND, 0, false },
	{ SYS_lstat, TRACE_FOUND, 0, false },
#endif
};

/* The call that a thread is in. */
struct call {
	const struct kind *kind; /* NULL for any other */
	int flags;
	char *path;
	pid_t thread; /* or 0 once it has ended */
};

struct watcher {
	const char *trace;
	int locks;             /* the trace, opened */
	unsigned ticks;        /* since the run has ended */
	uint32_t architecture; /* of the first thread, and so of KINDS */
	struct table calls;    /* by thread */
};

static volatile sig_atomic_t has_ticked;

/* Reads a file of THREAD in /proc, and ends the text with a zero byte. It is empty on failure. */
static void peek(pid_t thread, const char *name, uint64_t offset, char *text, size_t size)
{
	_cleanup_free_ char *path = text_format("/proc/%d/%s", thread, name);
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	ssize_t length = fd < 0 ? 0 : pread(fd, text, size - 1, (off_t)offset);

	text[MAX(length, 0)] = '\0';
	if (fd >= 0)
		close(fd);
}

/* The absolute path for what THREAD has at ADDRESS, or NULL. An empty one names a descriptor. */
static char *read_path(pid_t thread, int directory, uint64_t address, bool may_be_empty)
{
	_cleanup_free_ char *link = directory == AT_FDCWD
					    ? text_format("/proc/%d/cwd", thread)
					    : text_format("/proc/%d/fd/%d", thread, directory);
	_cleanup_free_ char *start = NULL;
	char path[PATH_MAX];

	peek(thread, "mem", address, path, sizeof(path));
	if (*path == '/')
		return strdup(path);
	start = link && (*path || may_be_empty) ? realpath(link, NULL) : NULL;
	return start && *path ? path_join(start, path) : TAKE_PTR(start);
}

static int read_flags(pid_t thread, const struct kind *kind, const uint64_t *arguments)
{
	uint64_t flags[2] = { arguments[kind->path + 1] };

#ifdef SYS_openat2
	if (kind->number == SYS_openat2)
		peek(thread, "mem", flags[0], (char *)flags, sizeof(flags));
#else
	(void)thread;
#endif
	return (int)flags[0];
}

static void enter(struct call *call, pid_t thread, uint64_t number, const uint64_t *arguments)
{
	for (const struct kind *kind = kinds; kind < kinds + ARRAY_SIZE(kinds); kind++) {
		if (kind->number != number)
			continue;
		free(call->path);
		call->path = read_path(
			thread, kind->has_directory ? (int)arguments[kind->path - 1] : AT_FDCWD,
			kind->mark == TRACE_LISTED ? 0 : arguments[kind->path],
			kind->mark != TRACE_FOUND);
		call->flags = kind->mark == TRACE_READ ? read_flags(thread, kind, arguments) : 0;
		call->kind = call->path ? kind : NULL;
	}
}

/* Only the library can tell what is loaded after the start, and what realpath() was asked. */
static enum trace_mark refine(enum trace_mark mark, pid_t thread, uint64_t caller)
{
	_cleanup_free_ char *path = text_format("/proc/%d/maps", thread);
	_cleanup_free_ char *line = NULL;
	FILE *maps = path ? fopen(path, "re") : NULL;
	bool has_library = false;
	bool is_loader = false;

	for (size_t size = 0; maps && getline(&line, &size, maps) > 0;) {
		char *end;

		has_library |= strstr(line, "/" TRACE_LIBRARY) != NULL;
		if (strtoull(line, &end, 16) <= caller && caller < strtoull(end + 1, NULL, 16))
			is_loader = text_matches(span_of(line), LOADER);
	}
	if (maps)
		fclose(maps);
	if (has_library && (is_loader || mark == TRACE_RESOLVED))
		return TRACE_NOTHING;
	return is_loader && mark == TRACE_READ ? TRACE_LOADED : mark;
}

/* ldd starts the dynamic loader of each architecture. */
static bool is_probe(const char *name)
{
	return trace_is_probe(name) || starts_with(name, "ld-");
}

static void leave(const struct watcher *watcher, const struct call *call, pid_t thread,
		  uint64_t caller, int error)
{
	enum trace_mark mark = call->kind->mark;
	struct stat status;
	char name[32];

	peek(thread, "comm", 0, name, sizeof(name));
	name[strcspn(name, "\n")] = '\0';
	if (mark == TRACE_STARTED || (call->flags & O_PATH))
		mark = TRACE_NOTHING;
	else if (mark == TRACE_READ)
		mark = trace_mark_of_open(call->flags);
	mark = trace_outcome(mark, error);
	if (is_probe(name))
		return;
	if (mark == TRACE_READ || mark == TRACE_RESOLVED)
		mark = refine(mark, thread, caller);
	if (error == 0 && (call->flags & O_ACCMODE) == O_RDWR && stat(call->path, &status) == 0 &&
	    trace_is_database(&status))
		trace_append(watcher->trace, TRACE_READ, call->path);
	trace_append(watcher->trace, mark, call->path);
}

/* A script's interpreter is the first word. */
static void note_program(const struct watcher *watcher, const struct call *call, pid_t thread,
			 bool is_native)
{
	char first[PATH_MAX];

	if (is_probe(path_name(call->path)))
		return;
	trace_append(watcher->trace, is_native ? TRACE_STARTED : TRACE_UNWATCHED, call->path);
	peek(thread, "cmdline", 0, first, sizeof(first));
	if (is_native && *first == '/')
		trace_append(watcher->trace, TRACE_STARTED, first);
}

static struct call *call_of(struct watcher *watcher, uint64_t thread)
{
	struct call *call = table_intern(&watcher->calls, span_of_number(&thread), sizeof(*call));

	if (!call)
		abort();
	return call;
}

static void look(struct watcher *watcher, pid_t thread, bool is_exec)
{
	struct __ptrace_syscall_info info = { 0 };
	unsigned long former = (unsigned long)thread;
	struct call *call;

	/* A thread that starts a program takes the number of its process. */
	if (is_exec)
		ptrace(PTRACE_GETEVENTMSG, thread, NULL, &former);
	call = call_of(watcher, former);
	if (former != (unsigned long)thread)
		call->thread = 0;
	ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof(info), &info);
	if (call->kind && is_exec)
		note_program(watcher, call, thread, info.arch == watcher->architecture);
	else if (call->kind && info.op == PTRACE_SYSCALL_INFO_EXIT)
		leave(watcher, call, thread, info.instruction_pointer,
		      info.exit.is_error ? (int)-info.exit.rval : 0);
	call->kind = NULL;
	if (info.op == PTRACE_SYSCALL_INFO_ENTRY && info.arch == watcher->architecture)
		enter(call, thread, info.entry.nr, info.entry.args);
}

static void note_tick(int signal)
{
	(void)signal;
	has_ticked = true;
}

/* A daemon would serve the next training run unseen. The kernel kills what is left at our exit. */
static void tick(struct watcher *watcher)
{
	has_ticked = false;
	if (!trace_lock(watcher->locks, TRACE_RUN_LASTS, F_OFD_SETLK, F_RDLCK))
		return;
	if (++watcher->ticks > TICKS_TO_END)
		_exit(EXIT_SUCCESS);
	for (size_t i = 0; watcher->ticks == 1 && i < watcher->calls.capacity; i++) {
		const struct call *call = watcher->calls.slots[i].value;

		/* Only the first thread of a process has its number. */
		if (call && call->thread && syscall(SYS_tgkill, call->thread, call->thread, 0) == 0)
			kill(call->thread, SIGTERM);
	}
}

/* It goes on until no thread is left. Each gets its signals as it would with no watcher. */
static void follow(struct watcher *watcher)
{
	const struct timeval period = { .tv_usec = TICK_MICROSECONDS };
	int status = 0;

	signals_reset();
	sigaction(SIGALRM, &(struct sigaction){ .sa_handler = note_tick }, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ period, period }, NULL);
	for (pid_t thread; (thread = waitpid(-1, &status, __WALL)) > 0 || errno == EINTR;) {
		int event = status >> 16;
		int signal = WSTOPSIG(status);
		bool is_call = signal == (SIGTRAP | 0x80);

		if (thread > 0)
			call_of(watcher, (uint64_t)thread)->thread =
				WIFSTOPPED(status) ? thread : 0;
		if (has_ticked)
			tick(watcher);
		if (thread < 0 || !WIFSTOPPED(status))
			continue;
		if (is_call || event == PTRACE_EVENT_EXEC)
			look(watcher, thread, !is_call);
		if (event == PTRACE_EVENT_STOP && signal != SIGTRAP)
			ptrace(PTRACE_LISTEN, thread, NULL, NULL);
		else
			ptrace(PTRACE_SYSCALL, thread, NULL, (long)(is_call || event ? 0 : signal));
	}
}

/* It leaves the stop for follow(). Linux tells of system calls from 5.3 on. */
static bool attach(struct watcher *watcher, pid_t thread)
{
	struct __ptrace_syscall_info info;
	siginfo_t stop;

	watcher->locks = open(watcher->trace, O_RDONLY | O_CLOEXEC);
	if (!trace_lock(watcher->locks, TRACE_IS_WATCHED, F_OFD_SETLK, F_RDLCK) ||
	    ptrace(PTRACE_SEIZE, thread, NULL, (long)OPTIONS) < 0 ||
	    ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) < 0 ||
	    waitid(P_PID, (id_t)thread, &stop, WEXITED | WSTOPPED | WNOWAIT | __WALL) < 0 ||
	    ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof(info), &info) < 0)
		return false;
	watcher->architecture = info.arch;
	return true;
}

/* The watcher is nobody's child, in nobody's group, and holds nobody's pipe. */
int main(int argc, char **argv)
{
	struct watcher watcher = { .trace = argv[argc - 1] };
	int done[2];
	char byte = 0;

	if (argc != 3 || close_descriptors(0) < 0 || pipe(done) < 0)
		return EXIT_FAILURE;
	if (fork() != 0) {
		close(done[1]);
		_exit(read(done[0], &byte, 1) == 1 ? EXIT_SUCCESS : EXIT_FAILURE);
	}
	setsid();
	if (attach(&watcher, (pid_t)strtol(argv[1], NULL, 10)) && write(done[1], &byte, 1) == 1)
		follow(&watcher);
	_exit(EXIT_SUCCESS);
}
