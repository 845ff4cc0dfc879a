find_package(CLI11 REQUIRED)

add_executable(kerma kerma.cpp)
target_link_libraries(kerma PRIVATE kerma_gui CLI11::CLI11)
target_compile_options(kerma PRIVATE -O0 -U_FORTIFY_SOURCE)
