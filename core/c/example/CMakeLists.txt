# A C project that uses learnlet. From the root of the checkout:
#   core/c/build
#   cmake -S core/c/example -B target/c-example -DBOARD=m0     (or m4-soft, m4-hard)
#   cmake --build target/c-example --target run
cmake_minimum_required(VERSION 3.16)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(example C)

set(BOARD m0 CACHE STRING "m0, m4-soft or m4-hard")
if(BOARD STREQUAL "m0")
  set(archive_target thumbv6m-none-eabi)
  set(cpu -mcpu=cortex-m0)
  set(machine microbit)
elseif(BOARD STREQUAL "m4-soft")
  set(archive_target thumbv7em-none-eabi)
  set(cpu -mcpu=cortex-m4 -mfloat-abi=soft)
  set(machine mps2-an386)
elseif(BOARD STREQUAL "m4-hard")
  set(archive_target thumbv7em-none-eabihf)
  set(cpu -mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16)
  set(machine mps2-an386)
else()
  message(FATAL_ERROR "BOARD must be m0, m4-soft or m4-hard")
endif()

# These five lines, and --gc-sections, are all that a project of your own needs.
set(LEARNLET ${CMAKE_CURRENT_SOURCE_DIR}/..)
add_library(learnlet STATIC IMPORTED)
set_target_properties(learnlet PROPERTIES
  IMPORTED_LOCATION ${LEARNLET}/target/${archive_target}/release/liblearnlet.a
  INTERFACE_INCLUDE_DIRECTORIES ${LEARNLET}/include)

add_executable(example main.c startup.c)
target_link_libraries(example PRIVATE learnlet)
target_compile_options(example PRIVATE -mthumb ${cpu} -std=c99 -Os -Wall -Wextra -Wpedantic -Werror)
target_link_options(example PRIVATE -mthumb ${cpu} -Wl,--gc-sections -Wl,-z,noexecstack
  -nostartfiles --specs=nano.specs --specs=rdimon.specs -T${CMAKE_CURRENT_SOURCE_DIR}/link.ld)

add_custom_target(run
  qemu-system-arm -machine ${machine} -display none -semihosting -kernel $<TARGET_FILE:example>
  DEPENDS example USES_TERMINAL)
