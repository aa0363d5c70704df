#include "cds/queue/room.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/resource.h>

#include "base/file.h"
#include "base/text.h"

#define UNLIMITED UINT64_MAX

enum {
	/* What a dump takes, with some to spare: it has been seen to take 100 MB and 22 kB a class.
	 */
	DUMP_MEMORY = 128 << 20,
	MEMORY_PER_CLASS = 32 << 10,
	DUMP_TASKS = 32,
	/* The program's needs are not known, so a dump takes only a share of what is left. */
	MEMORY_SHARE = 2,
	TASKS_NEEDED = 8 * DUMP_TASKS,
	/* Under a quota, a low priority does not keep a dump from using up the program's time. */
	CPU_PERCENT = 200,
	/* A JVM starts some dozens of threads, and a few more or less from run to run. */
	SPARE_TASKS = 64,
	LAST_MEMORY = 64 << 20,
	STRICT_OVERCOMMIT = 2,
};

/* A limit and its use, as the files of one control group give them. */
static const struct {
	const char *controller; /* empty for version 2 */
	const char *limit, *usage;
	const char
		*reclaimable; /* a line of memory.stat, or NULL if it is tasks that are counted */
} counters[] = {
	{ "", "memory.max", "memory.current", "inactive_file " },
	{ "", "memory.high", "memory.current", "inactive_file " },
	{ "", "pids.max", "pids.current", NULL },
	{ "memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file " },
	{ "memory", "memory.memsw.limit_in_bytes", "memory.memsw.usage_in_bytes",
	  "total_inactive_file " },
	{ "pids", "pids.max", "pids.current", NULL },
};

/* The kernel's files have no size. One that cannot be read is empty. */
struct small_file {
	char text[1 << 13];
};

static struct small_file read_small(const char *directory, const char *name)
{
	struct small_file file = { "" };
	char path[2 * PATH_MAX];
	_cleanup_close_ int fd = -1;

	snprintf(path, sizeof(path), "%s/%s", directory, name);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0 || read(fd, file.text, sizeof(file.text) - 1) < 0)
		file.text[0] = '\0';
	return file;
}

/* The number after the first line start that is LABEL; or ABSENT, as for "max" and for -1. */
static uint64_t number_in(const char *text, const char *label, uint64_t absent)
{
	for (const char *line = text; *line; line += strcspn(line, "\n"), line += *line == '\n') {
		if (!starts_with(line, label))
			continue;
		line += strlen(label);
		line += strspn(line, " \t");
		return *line >= '0' && *line <= '9' ? strtoull(line, NULL, 10) : absent;
	}
	return absent;
}

static uint64_t read_number(const char *directory, const char *name, const char *label,
			    uint64_t absent)
{
	const struct small_file file = read_small(directory, name);

	return number_in(file.text, label, absent);
}

static void lower(uint64_t *left, uint64_t limit, uint64_t used)
{
	if (limit != UNLIMITED)
		*left = MIN(*left, limit - MIN(used, limit));
}

static void measure_quota(const char *group, bool is_unified, struct room *room)
{
	const struct small_file file =
		read_small(group, is_unified ? "cpu.max" : "cpu.cfs_quota_us");
	uint64_t quota = number_in(file.text, "", UNLIMITED);
	uint64_t period = is_unified ? number_in(file.text + strcspn(file.text, " "), "", 0)
				     : read_number(group, "cpu.cfs_period_us", "", 0);

	if (quota != UNLIMITED && period > 0)
		lower(&room->cpu_percent, 100 * quota / period, 0);
}

static bool has_controller(struct span controllers, const char *name)
{
	do {
		if (span_is(span_split(&controllers, ','), name))
			return true;
	} while (controllers.size > 0);
	return false;
}

static void measure_group(const char *group, struct span controllers, struct room *room)
{
	for (size_t i = 0; i < ARRAY_SIZE(counters); i++) {
		uint64_t limit = has_controller(controllers, counters[i].controller)
					 ? read_number(group, counters[i].limit, "", UNLIMITED)
					 : UNLIMITED;
		uint64_t used =
			limit == UNLIMITED ? 0 : read_number(group, counters[i].usage, "", 0);
		uint64_t idle =
			used > 0 && counters[i].reclaimable
				? read_number(group, "memory.stat", counters[i].reclaimable, 0)
				: 0;

		lower(counters[i].reclaimable ? &room->memory : &room->tasks, limit,
		      used - MIN(idle, used));
	}
	if (controllers.size == 0 || has_controller(controllers, "cpu"))
		measure_quota(group, controllers.size == 0, room);
}

/* The groups above ours limit it too. A container may see only its own, at the top of the mount. */
static void measure_groups(const char *root, struct room *room)
{
	const struct small_file own = read_small(root, "proc/self/cgroup");

	for (struct span lines = span_of(own.text); lines.size > 0;) {
		struct span path = span_split(&lines, '\n');
		struct span controllers = (span_split(&path, ':'), span_split(&path, ':'));

		for (size_t end = path.size + 1; end-- > 0;) {
			char group[PATH_MAX];

			if (end < path.size && path.data[end] != '/')
				continue;
			snprintf(group, sizeof(group), "%s/sys/fs/cgroup/%.*s%.*s", root,
				 SPAN_ARGS(controllers), (int)end, (const char *)path.data);
			measure_group(group, controllers, room);
		}
	}
}

static void measure_machine(const char *root, struct room *room)
{
	const struct small_file memory = read_small(root, "proc/meminfo");
	uint64_t kilobytes = number_in(memory.text, "MemAvailable:", UNLIMITED);

	if (read_number(root, "proc/sys/vm/overcommit_memory", "", 0) == STRICT_OVERCOMMIT)
		lower(&kilobytes, number_in(memory.text, "CommitLimit:", UNLIMITED),
		      number_in(memory.text, "Committed_AS:", 0));
	if (kilobytes != UNLIMITED)
		lower(&room->memory, kilobytes << 10, 0);
}

static uint64_t count_own_tasks(const char *root)
{
	_cleanup_free_ char *top = text_format("%s/proc", root);
	_cleanup_strings_ struct strings names = { 0 };
	uint64_t count = 0;

	if (!top || directory_list(top, &names) < 0)
		return UNLIMITED;
	for (size_t i = 0; i < names.count; i++) {
		char name[NAME_MAX + sizeof("/status")];
		struct small_file status;

		if (names.items[i][0] < '0' || names.items[i][0] > '9')
			continue;
		snprintf(name, sizeof(name), "%s/status", names.items[i]);
		status = read_small(top, name);
		if (number_in(status.text, "Uid:", UNLIMITED) == getuid())
			count += number_in(status.text, "Threads:", 1);
	}
	return count;
}

/* The user's tasks are counted only if all the machine's together come near the limit. */
static void measure_user(const char *root, struct room *room)
{
	const struct small_file load = read_small(root, "proc/loadavg");
	uint64_t all = number_in(load.text + strcspn(load.text, "/"), "/", UNLIMITED);
	struct rlimit limit;

	if (getrlimit(RLIMIT_NPROC, &limit) < 0 || limit.rlim_cur == RLIM_INFINITY)
		return;
	lower(&room->tasks, limit.rlim_cur,
	      all < limit.rlim_cur && limit.rlim_cur - all >= TASKS_NEEDED ? all
									   : count_own_tasks(root));
}

struct room room_measure(const char *root)
{
	struct room room = { UNLIMITED, UNLIMITED, UNLIMITED };

	measure_groups(root, &room);
	measure_machine(root, &room);
	measure_user(root, &room);
	return room;
}

int room_check(struct room room, struct room_request request, struct cause *cause)
{
	uint64_t dump = DUMP_MEMORY + MEMORY_PER_CLASS * request.classes;
	uint64_t memory =
		MAX(MEMORY_SHARE * dump, dump + (request.beside_program ? request.growth : 0));

	if (room.memory < memory)
		return cause_set(cause, -EAGAIN,
				 "%" PRIu64
				 " MB of memory were left, and a dump waits for %" PRIu64,
				 room.memory >> 20, memory >> 20);
	if (room.tasks < TASKS_NEEDED)
		return cause_set(cause, -EAGAIN,
				 "%" PRIu64 " more tasks were allowed, and a dump waits for %d",
				 room.tasks, TASKS_NEEDED);
	if (request.beside_program && room.cpu_percent < CPU_PERCENT)
		return cause_set(cause, -EAGAIN,
				 "the program was running under a CPU quota of %" PRIu64 "%%",
				 room.cpu_percent);
	return 0;
}

bool room_has_spare_thread(void)
{
	struct room room = { UNLIMITED, UNLIMITED, UNLIMITED };

	measure_groups("", &room);
	/* The kernel does not hold root to that limit. */
	if (getuid() != 0)
		measure_user("", &room);
	return room.tasks >= SPARE_TASKS;
}

bool room_has_run_out(void)
{
	struct room room = room_measure("");

	return room.memory < LAST_MEMORY || room.tasks < TASKS_NEEDED / 2;
}

uint64_t room_taken_by_parent(void)
{
	char parent[32];

	snprintf(parent, sizeof(parent), "/proc/%" PRIu64,
		 read_number("/proc/self", "status", "PPid:", 0));
	return read_number(parent, "status", "RssAnon:", 0) << 10;
}
