#include "topology/topology.h"

const struct wp_topology *wp_topology_named(wpool_topology name)
{
	static const struct wp_topology *const all[] = {
		[WPOOL_DISTRIBUTED] = &wp_distributed,
		[WPOOL_CENTRAL] = &wp_central,
		[WPOOL_TREE] = &wp_tree,
		[WPOOL_LINE] = &wp_line,
		[WPOOL_STATIC] = &wp_static,
	};
	return (unsigned)name <= WPOOL_STATIC ? all[name] : NULL;
}

unsigned wp_root_master(const struct wp_shape *shape)
{
	return shape->workers;
}

unsigned wp_home_at_root(const struct wp_shape *shape, unsigned worker)
{
	(void)worker;
	return wp_root_master(shape);
}

unsigned wp_one_master(const struct wp_shape *shape)
{
	(void)shape;
	return 1;
}
