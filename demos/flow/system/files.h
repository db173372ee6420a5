/* Paths and folders. Calls that can fail return 0 or a negative errno value. */
#ifndef FLOW_FILES_H
#define FLOW_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* Whether a path names something inside the folder that it is taken from. */
bool path_is_contained(const char *path);

/* Create the folders that lead to a path. */
int make_parents(const char *path);

/* Remove a file or a whole folder, without following links. Returns whether it is gone. */
bool remove_tree(const char *path);

/*
 * Put a file in another's place in one step, also on another file system. As when a program writes
 * there, links are followed, a device or a pipe is written to, and an old file's mode stays. But a
 * file that `is_private` stays so, and one that can be executed still can.
 */
int move_file(const char *from, const char *to, bool is_private);

/* Copy a file's bytes and mode. `between` is called after each block, unless it is NULL. */
int copy_file(const char *from, const char *to, void (*between)(void *arg), void *arg);

/* Make a new file's name survive a crash of the machine. */
int sync_parent(const char *path);

int write_all(int fd, const void *bytes, size_t size);

/* Fill closed standard descriptors with ones that fail, so that no pipe or journal takes them. */
int reserve_standard_files(void);

#endif
