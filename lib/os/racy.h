/* Places where a delay opens a race. Tests build the library with WP_RACY_POINTS to stall there. */
#ifndef WP_OS_RACY_H
#define WP_OS_RACY_H

enum wp_racy_point {
	WP_BEFORE_GOING_IDLE,
	WP_BEFORE_LAST_LOOK,
	WP_BEFORE_PARKING,
	WP_BEFORE_NOTIFYING,
	WP_AFTER_CLAIMING_SLEEPER,
	WP_BEFORE_CLAIMING_OLDEST,
	WP_TASKS_IN_TRANSIT,
	WP_FORKS_MARKED,
	WP_BEFORE_WITHDRAWING_FORK,
	WP_BEFORE_HELPING,
	WP_AFTER_COUNT_DROPS,
	WP_BEFORE_WAITING,
	WP_BEFORE_JOINING_TEAM,
	WP_RANGE_IN_TRANSIT,
};

#ifdef WP_RACY_POINTS
void wp_racy_point(enum wp_racy_point point);
#else
#define wp_racy_point(point) ((void)0)
#endif

#endif
