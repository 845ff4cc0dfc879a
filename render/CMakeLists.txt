find_package(VTK 9.7 REQUIRED COMPONENTS FiltersCore FiltersSources RenderingOpenGL2 glad)

kerma_sources(sources .)
add_library(kerma_render STATIC ${sources})
target_link_libraries(kerma_render PUBLIC kerma_analysis PRIVATE kerma_geometry kerma_mesh ${VTK_LIBRARIES})
target_link_libraries(kerma_render PRIVATE kerma_neutron)
vtk_module_autoinit(TARGETS kerma_render MODULES ${VTK_LIBRARIES})
