# Gives workpool::workpool to FetchContent and add_subdirectory: a static library without liburcu,
# from the sources that scripts/amalgamate takes. All else is built with meson.
cmake_minimum_required(VERSION 3.14)
project(workpool LANGUAGES C)
find_package(Threads REQUIRED)

# The pattern is matched below this folder, whose own path may hold anything.
file(GLOB_RECURSE sources RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS lib/*.c)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(FILTER sources EXCLUDE REGEX "^lib/(mpi/|os/rcu[.]c|os/posix/)")
  set(platform WP_LINUX)
else()
  list(FILTER sources EXCLUDE REGEX "^lib/(mpi/|os/rcu[.]c|os/linux/)")
  set(platform "")
endif()

add_library(workpool STATIC ${sources})
add_library(workpool::workpool ALIAS workpool)
set_target_properties(workpool PROPERTIES
  C_STANDARD 11 C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
target_compile_definitions(workpool PRIVATE _GNU_SOURCE WP_WITHOUT_LIBURCU ${platform})
target_compile_options(workpool PRIVATE -UWPOOL_CHECK)
target_include_directories(workpool PUBLIC include PRIVATE lib)
target_link_libraries(workpool PRIVATE Threads::Threads m)
# The shared pool's threads outlive dlclose(), so a plug-in must stay loaded.
if(NOT APPLE)
  target_link_options(workpool INTERFACE LINKER:-z,nodelete)
endif()
