/* Whole directory trees. Nothing here logs. */
#pragma once

/* Removes a file or a tree without following any link. One that is not there is no error. */
int tree_remove(const char *path);
