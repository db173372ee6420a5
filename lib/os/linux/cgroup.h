#ifndef WP_OS_LINUX_CGROUP_H
#define WP_OS_LINUX_CGROUP_H

/*
 * The tightest CPU quota, rounded up, of a process's cgroups and their ancestors, v1 and v2, or
 * UINT_MAX if there is none. The arguments name files like /proc/self/cgroup and mountinfo.
 */
unsigned wp_cgroup_cpus(const char *membership, const char *mountinfo);

#endif
