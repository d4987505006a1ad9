# Defines learnlet::learnlet. Its archive is the folder of lib/ that LEARNLET_TARGET names. If that
# is not set, it follows from CMAKE_C_FLAGS and add_compile_options(), or is the one for a PC.

function(_learnlet_detect bundle result)
  if(CMAKE_C_COMPILER_LOADED)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/learnlet-target.c")
  else()
    set(source "${CMAKE_CURRENT_BINARY_DIR}/learnlet-target.cpp")
  endif()
  configure_file("${bundle}/scripts/target.h" "${source}" COPYONLY)
  get_directory_property(options COMPILE_OPTIONS)
  list(FILTER options INCLUDE REGEX "^-m[^$>]*$")
  try_compile(_learnlet_compiles "${CMAKE_CURRENT_BINARY_DIR}/learnlet-target" "${source}"
    COMPILE_DEFINITIONS ${options} OUTPUT_VARIABLE output)
  if(output MATCHES "archive=([a-z0-9.-]+)")
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
  elseif(NOT CMAKE_CROSSCOMPILING)
    set(${result} @HOST@ PARENT_SCOPE)
  endif()
endfunction()

function(_learnlet_import bundle)
  if(NOT LEARNLET_TARGET)
    _learnlet_detect("${bundle}" LEARNLET_TARGET)
  endif()
  set(archive "${bundle}/lib/${LEARNLET_TARGET}/liblearnlet.a")
  if(NOT EXISTS "${archive}")
    file(GLOB targets RELATIVE "${bundle}/lib" "${bundle}/lib/*")
    list(JOIN targets ", " targets)
    set(learnlet_FOUND FALSE PARENT_SCOPE)
    set(learnlet_NOT_FOUND_MESSAGE
      "No archive suits the compiler's flags. Set LEARNLET_TARGET to one of: ${targets}" PARENT_SCOPE)
    return()
  endif()
  add_library(learnlet::learnlet STATIC IMPORTED GLOBAL)
  set_target_properties(learnlet::learnlet PROPERTIES
    IMPORTED_LOCATION "${archive}" INTERFACE_INCLUDE_DIRECTORIES "${bundle}/src")
endfunction()

if(NOT TARGET learnlet::learnlet)
  get_filename_component(_learnlet_bundle "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
  _learnlet_import("${_learnlet_bundle}")
endif()
