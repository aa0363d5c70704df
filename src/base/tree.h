/* Whole directory trees. Nothing here logs. */
#pragma once

#include "base/array.h"
#include "base/buffer.h"

#include <sys/types.h>

/* Returns a descriptor of the directory NAME, which must not be a link, in the one at PARENT. */
int tree_open(int parent, const char *name);
/*
 * Empties the open DIRECTORY, which the caller knows to be ours, and then removes PATH, its name.
 * It follows no link and enters no mount, so whoever can change PATH cannot turn it elsewhere.
 */
int tree_remove(int directory, const char *path);
/* Waits until the disk has the open DIRECTORY and all that is under it. It follows no link. */
int tree_sync(int directory);
/* Makes the directories on the way to PATH, with mode 755 whatever the umask. */
int tree_make_parents(const char *path);
/* Writes a new file, and the directories on the way, in a tree that nobody reads yet. */
int tree_write(const char *path, mode_t mode, struct span content);
/* The same with the content of the file that FROM leads to. */
int tree_copy_file(const char *from, const char *to, mode_t mode);
/* Adds the paths from TOP of all that is under it, a directory before what it holds. */
int tree_list(const char *top, struct strings *paths);
/* Moves or copies all that the directory FROM holds into TO, which has only directories of those
 * names. */
int tree_move_into(const char *from, const char *to);
/* Copies files with their modes, directories, private if they are, and links as links. TO must not
 * exist. */
int tree_copy(const char *from, const char *to);

/*
 * PATH made absolute and free of links, where its last part need not exist yet and may be followed
 * by slashes. Gives -EACCES if that part is a link that another user may have planted.
 */
int tree_locate(const char *path, char **out);
