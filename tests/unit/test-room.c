/* The limits that a dump shares with its program, read from mock trees. */
#include <sys/resource.h>

#include "base/text.h"
#include "base/tree.h"
#include "cds/queue/room.h"
#include "unit.h"

#define MB (UINT64_C(1) << 20)

enum {
	OWN_TASKS = 400
};

static void put(const char *root, const char *name, const char *text)
{
	_cleanup_free_ char *path = text_format("%s/%s", root, name);

	CHECK(path && tree_write(path, 0644, span_of(text)) == 0);
}

static void test_unified(void)
{
	struct room room;

	put("v2", "proc/self/cgroup", "0::/system.slice/app.service\n");
	put("v2", "proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable:    8388608 kB\n");
	put("v2", "sys/fs/cgroup/system.slice/app.service/memory.max", "max\n");
	put("v2", "sys/fs/cgroup/system.slice/app.service/cpu.max", "max 100000\n");
	room = room_measure("v2");
	CHECK(room.memory == 8192 * MB && room.tasks == OWN_TASKS &&
	      room.cpu_percent == UINT64_MAX);

	put("v2", "sys/fs/cgroup/system.slice/memory.max", "1073741824\n");
	put("v2", "sys/fs/cgroup/system.slice/memory.current", "943718400\n");
	put("v2", "sys/fs/cgroup/system.slice/memory.stat",
	    "active_file 5\ninactive_file 104857600\n");
	put("v2", "sys/fs/cgroup/system.slice/app.service/pids.max", "100\n");
	put("v2", "sys/fs/cgroup/system.slice/app.service/pids.current", "40\n");
	put("v2", "sys/fs/cgroup/cpu.max", "50000 100000\n");
	room = room_measure("v2");
	CHECK(room.memory == 224 * MB && room.tasks == 60 && room.cpu_percent == 50);

	put("v2", "sys/fs/cgroup/system.slice/app.service/memory.high", "1048576\n");
	put("v2", "sys/fs/cgroup/system.slice/app.service/memory.current", "2097152\n");
	CHECK(room_measure("v2").memory == 0);
}

/* As in a container, the groups that the process is told of are not under the mounts. */
static void test_version_1(void)
{
	struct room room;

	put("v1", "proc/self/cgroup",
	    "5:pids:/docker/a\n4:memory:/docker/a\n3:cpu,cpuacct:/docker/a\n0::/\n");
	put("v1", "sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n");
	put("v1", "sys/fs/cgroup/memory/memory.usage_in_bytes", "268435456\n");
	put("v1", "sys/fs/cgroup/memory/memory.stat",
	    "inactive_file 1\ntotal_inactive_file 1048576\n");
	put("v1", "sys/fs/cgroup/pids/pids.max", "max\n");
	put("v1", "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
	put("v1", "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
	room = room_measure("v1");
	CHECK(room.memory == 257 * MB && room.tasks == OWN_TASKS && room.cpu_percent == UINT64_MAX);

	put("v1", "sys/fs/cgroup/pids/docker/pids.max", "7\n");
	put("v1", "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000\n");
	room = room_measure("v1");
	CHECK(room.tasks == 7 && room.cpu_percent == 150);
}

static void test_machine_and_user(void)
{
	_cleanup_free_ char *own =
		text_format("Name:\tjava\nUid:\t%u\t0\t0\t0\nThreads:\t30\n", getuid());
	struct room room;

	put("user", "proc/meminfo",
	    "MemAvailable: 8388608 kB\nCommitLimit: 3072 kB\nCommitted_AS: 1024 kB\n");
	put("user", "proc/sys/vm/overcommit_memory", "2\n");
	put("user", "proc/loadavg", "0.00 0.01 0.02 1/530 77\n");
	put("user", "proc/10/status", own);
	put("user", "proc/11/status", "Uid:\t4242\t0\t0\t0\nThreads:\t500\n");
	room = room_measure("user");
	CHECK(room.memory == 2 * MB && room.tasks == OWN_TASKS - 30);
}

static void test_verdicts(void)
{
	const struct room room = { 1024 * MB, 1000, 100 };
	struct cause cause;

	CHECK(room_check(room, (struct room_request){ 2000, false, 900 * MB }, &cause) == 0);
	CHECK(room_check(room, (struct room_request){ 20000, false, 0 }, &cause) == -EAGAIN);
	CHECK(room_check(room, (struct room_request){ 2000, true, 900 * MB }, &cause) == -EAGAIN &&
	      strstr(cause.text, "memory"));
	CHECK(room_check(room, (struct room_request){ 2000, true, 0 }, &cause) == -EAGAIN &&
	      strstr(cause.text, "quota"));
}

int main(void)
{
	CHECK(setrlimit(RLIMIT_NPROC, &(struct rlimit){ OWN_TASKS, OWN_TASKS }) == 0);
	test_unified();
	test_version_1();
	test_verdicts();
	test_machine_and_user();
	return 0;
}
