/* All of workpool. Build with `pkg-config --cflags --libs workpool`. */
#ifndef WORKPOOL_WORKPOOL_H
#define WORKPOOL_WORKPOOL_H

#include <workpool/deque.h>
#include <workpool/fork.h>
#include <workpool/future.h>
#include <workpool/group.h>
#include <workpool/loop.h>
#include <workpool/pipeline.h>
#include <workpool/pool.h>
#include <workpool/stats.h>
#include <workpool/team.h>
#include <workpool/trace.h>
#include <workpool/worklist.h>

#endif
