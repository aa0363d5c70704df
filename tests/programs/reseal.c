/* reseal FILE: mends the checksum of one of jvmdb's SQLite files, after a test has edited it. */
#include <fcntl.h>

#include "base/sql.h"

int main(int argc, char **argv)
{
	_cleanup_buffer_ struct buffer bytes = { 0 };
	_cleanup_close_ int fd = argc == 2 ? open(argv[1], O_WRONLY) : -1;

	if (fd < 0 || file_load(argv[1], INT32_MAX, &bytes) < 0)
		return 1;
	sql_seal(bytes.data, bytes.size);
	return write(fd, bytes.data, bytes.size) != (ssize_t)bytes.size;
}
