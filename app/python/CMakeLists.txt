# The package `kerma`, put together in build/python.
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind 2.10 CONFIG REQUIRED)

set(package ${PROJECT_BINARY_DIR}/python/kerma)
kerma_sources(sources .)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NOMINSIZE PROTECT_STACK ${sources})
target_link_libraries(_core PRIVATE kerma_commands)
# Its own CUDA runtime and libraries must not be mixed up with those of another module.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
add_dependencies(_core kerma-vtk)
kerma_layer(app/python TARGET _core)

file(GLOB scripts CONFIGURE_DEPENDS kerma/*.py kerma/py.typed)
add_custom_command(OUTPUT ${package}/py.typed
    COMMAND ${CMAKE_COMMAND} -E copy ${scripts} ${package} DEPENDS ${scripts})
nanobind_add_stub(kerma-python MODULE kerma._core OUTPUT ${package}/_core.pyi INCLUDE_PRIVATE
    PYTHON_PATH ${PROJECT_BINARY_DIR}/python DEPENDS _core ${package}/py.typed)

# A wheel has all of Kerma inside the package's folder: see pyproject.toml.
set(site lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/kerma)
if(SKBUILD)
    set(site .)
endif()
install(TARGETS _core DESTINATION ${site})
install(FILES ${scripts} ${package}/_core.pyi DESTINATION ${site})
