# A C project that uses learnlet's bundle, and runs under QEMU:
#   cmake -S . -B build -DBOARD=m0
#   cmake --build build --target run
cmake_minimum_required(VERSION 3.16)
include(${CMAKE_CURRENT_LIST_DIR}/boards.cmake)
project(example C)

# The bundle is two folders up, or in a checkout, where core/c/build leaves it.
find_package(learnlet 0.1 CONFIG REQUIRED PATHS
  ${CMAKE_CURRENT_LIST_DIR}/../.. ${CMAKE_CURRENT_LIST_DIR}/../target/learnlet)

add_executable(example main.c startup.c)
target_link_libraries(example PRIVATE learnlet::learnlet gcc)
target_compile_options(example PRIVATE -std=c99 -Os -ffreestanding -Wall -Wextra -Wpedantic -Werror)
target_link_options(example PRIVATE -nostdlib -Wl,--gc-sections,--fatal-warnings,-z,noexecstack
  -Wl,--defsym=flash_start=${flash},--defsym=ram_start=${ram} -T${CMAKE_CURRENT_SOURCE_DIR}/link.ld)

add_custom_target(run ${qemu} -display none -chardev stdio,id=log
  -semihosting-config enable=on,chardev=log -kernel $<TARGET_FILE:example>
  DEPENDS example USES_TERMINAL)
