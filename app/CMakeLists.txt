# These programs only parse a command line, so more optimising would only lengthen the build.
add_compile_options($<$<CONFIG:Release>:-O1>)

# CLI11 comes as headers. Its functions are compiled once, for all programs.
find_package(CLI11 REQUIRED)
add_library(kerma_cli11 STATIC cli11.cpp)
target_link_libraries(kerma_cli11 PUBLIC CLI11::CLI11)
target_compile_definitions(kerma_cli11 PUBLIC CLI11_COMPILE)

add_executable(kerma kerma.cpp)
target_link_libraries(kerma PRIVATE kerma_gui kerma_cli11)
add_dependencies(kerma kerma-vtk)
kerma_layer(app USES gui/window)

kerma_sources(commands cli)
add_executable(kerma-cli kerma_cli.cpp ${commands})
target_link_libraries(kerma-cli PRIVATE kerma_commands kerma_cli11)
add_dependencies(kerma-cli kerma-mpi kerma-vtk)

add_subdirectory(python)
