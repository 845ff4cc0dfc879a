find_package(VTK 9.7 REQUIRED COMPONENTS
    FiltersCore FiltersGeneral FiltersSources IOOggTheora RenderingOpenGL2 glad)

kerma_sources(sources .)
list(FILTER sources EXCLUDE REGEX "/vtk_files/[^/]+$")
add_library(kerma_render STATIC ${sources})
target_link_libraries(kerma_render PUBLIC kerma_mesh PRIVATE kerma_geometry ${VTK_LIBRARIES})
target_link_libraries(kerma_render PRIVATE kerma_neutron)
kerma_layer(render TARGET kerma_render)
vtk_module_autoinit(TARGETS kerma_render MODULES ${VTK_LIBRARIES})

# Loaded at the first VTK file only, so that kerma-cli starts without VTK.
find_package(VTK 9.7 REQUIRED COMPONENTS FiltersGeometry IOLegacy IOXML)
kerma_sources(sources vtk_files)
add_library(kerma-vtk MODULE ${sources})
target_include_directories(kerma-vtk PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(kerma-vtk PRIVATE VTK::FiltersGeometry VTK::IOLegacy VTK::IOXML)
kerma_layer(render/vtk_files USES compute/io)
set_target_properties(kerma-vtk PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/kerma)
