/*
 * child FILE prints the first line of a file, if there is one. With a word before a command, it
 * starts that: "spawn" with no environment, and "unwatched" where ptrace fails.
 */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <spawn.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static int run_unwatched(char **command)
{
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ptrace, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog filter = { sizeof(rules) / sizeof(*rules), rules };

	return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0 ||
	       prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) < 0 || execvp(*command, command);
}

int main(int argc, char **argv)
{
	char line[80] = "default\n";
	FILE *file;
	pid_t child;
	int status;

	if (argc > 2 && !strcmp(argv[1], "unwatched"))
		return run_unwatched(argv + 2);
	if (argc > 2)
		return posix_spawn(&child, argv[2], NULL, NULL, argv + 2, (char *[]){ NULL }) ||
		       waitpid(child, &status, 0) < 0 || status != 0;
	file = fopen(argv[1], "r");
	if (file && (!fgets(line, sizeof(line), file) || fclose(file) != 0))
		return 1;
	return fputs(line, stdout) < 0;
}
