# wavetap's @NAME@. Paths are relative to this file, so the tree can be moved.
get_filename_component(_wavetap_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(@NAME@_INCLUDE_DIR "${_wavetap_prefix}/include")
set(@NAME@_LIB_DIR "${_wavetap_prefix}/lib")
set(@NAME@_LIBRARIES @NAME@::@NAME@)
unset(_wavetap_prefix)

if(NOT TARGET @NAME@::@NAME@)
    add_library(@NAME@::@NAME@ SHARED IMPORTED)
    set_target_properties(@NAME@::@NAME@ PROPERTIES
        IMPORTED_LOCATION "${@NAME@_LIB_DIR}/@SONAME@"
        IMPORTED_SONAME "@SONAME@"
        INTERFACE_INCLUDE_DIRECTORIES "${@NAME@_INCLUDE_DIR}"
        INTERFACE_COMPILE_DEFINITIONS "@DEFINITIONS@")
endif()
