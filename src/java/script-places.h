/* Which of a package's files may be scripts, by their paths. A path may lack its first slash. */
#pragma once

#include "base/buffer.h"

/* Whether a file at PATH is where commands are: in any directory bin, sbin or games. */
bool path_is_command(struct span path);
/* Whether it is a command that users find by its name alone. */
bool path_is_public_command(struct span path);
/* Whether it is one that all of a package's commands may read: any in /etc. */
bool path_is_configuration(struct span path);
/* Whether its suffix is that of a script, a unit of systemd or a desktop entry. */
bool path_has_script_suffix(struct span path);
/* Whether that script is not for a shell. */
bool path_is_other_language(struct span path);
/* Whether it is any of those, or may be a script that only its first line shows to be one. */
bool path_may_name_jars(struct span path);
