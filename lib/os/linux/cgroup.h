#ifndef WP_OS_LINUX_CGROUP_H
#define WP_OS_LINUX_CGROUP_H

/*
 * The tightest CPU quota, rounded up, of the cgroups that `membership` lists and their ancestors,
 * v1 and v2, as mounted under `mounts`. UINT_MAX if there is none.
 */
unsigned wp_cgroup_cpus(const char *membership, const char *mounts);

#endif
