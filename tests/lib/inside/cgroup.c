/* CPU quotas, from made-up cgroup files. */
#include "os/linux/cgroup.h"
#include "support/pools.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[] = "/tmp/workpool-cgroup-XXXXXX";

static void enter_folder(void)
{
	CHECK(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status;
	(void)kind;
	(void)place;
	return remove(path);
}

static void remove_folder(void)
{
	nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

TestSuite(cgroup, .init = enter_folder, .fini = remove_folder, .timeout = TIMEOUT);

static void put(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");
	CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

Test(cgroup, v2_quotas_round_up_and_the_tightest_ancestor_wins)
{
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), UINT_MAX);
	CHECK(mkdir("pod", 0700) == 0 && mkdir("pod/app", 0700) == 0);
	put("membership", "0::/pod/app\n");
	put("mountinfo", "30 25 0:26 / . rw shared:4 - cgroup2 cgroup2 rw\n");
	put("pod/app/cpu.max", "50000 100000\n");
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), 1);
	put("pod/app/cpu.max", "100000 100000\n");
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), 1);
	put("pod/app/cpu.max", "150000 100000\n");
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), 2);
	put("pod/app/cpu.max", "max 100000\n");
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), UINT_MAX);
	put("pod/cpu.max", "300000 100000\n");
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), 3);
}

Test(cgroup, v1_quotas_are_found_at_the_root_of_a_containers_mount)
{
	CHECK_OK(mkdir("cpu,cpuacct", 0700));
	put("membership", "5:cpuset:/\n4:cpu,cpuacct:/not/visible\n0::/\n");
	put("mountinfo", "31 25 0:27 / cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n");
	put("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
	put("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), UINT_MAX);
	put("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), 1);
	put("cpu,cpuacct/cpu.cfs_quota_us", "150000\n");
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), 2);
}

Test(cgroup, v1_quotas_are_found_whatever_the_mount_is_called_and_shows)
{
	CHECK(mkdir("my cpu", 0700) == 0 && mkdir("my cpu/job", 0700) == 0);
	put("membership", "4:cpuacct,cpu:/docker/abc/job\n");
	put("my cpu/job/cpu.cfs_period_us", "100000\n");
	put("my cpu/job/cpu.cfs_quota_us", "300000\n");
	/* An overlay's options can be longer than any buffer. */
	static char mounts[20000];
	snprintf(mounts, sizeof mounts,
		 "1 0 0:1 / / rw - overlay overlay %09000d\n"
		 "2 1 0:2 /docker/abc cpuset rw - cgroup cgroup rw,cpuset\n"
		 "3 1 0:3 /docker/abc my\\040cpu rw master:9 - cgroup cgroup rw,cpu,cpuacct\n",
		 0);
	put("mountinfo", mounts);
	CHECK_EQ(wp_cgroup_cpus("membership", "mountinfo"), 3);
}
