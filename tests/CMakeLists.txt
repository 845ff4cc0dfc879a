find_package(GTest REQUIRED)
include(GoogleTest)

# The engines' tests link without io/, so they are small enough to copy to a GPU.
kerma_sources(sources problems)
add_library(kerma_test_problems STATIC ${sources})
target_link_libraries(kerma_test_problems PUBLIC kerma_pet kerma_anatomy)

find_package(meshoptimizer REQUIRED)
find_package(VTK 9.7 REQUIRED COMPONENTS FiltersCore IOLegacy IOXML)
kerma_sources(sources bench)
add_executable(kerma-bench ${sources} mesh/shapes.cpp mesh/vtk_mesh.cpp)
target_link_libraries(kerma-bench PRIVATE
    kerma_test_problems kerma_commands kerma_cli11 meshoptimizer::meshoptimizer VTK::FiltersCore)
add_dependencies(kerma-bench kerma-cli)

# OpenCV is a peer, and no part of the environment: -DKERMA_OPENCV=PREFIX names one that has it.
set(KERMA_OPENCV "" CACHE PATH "Where OpenCV is installed, for kerma-bench to time it")
if(KERMA_OPENCV)
    find_package(OpenCV REQUIRED COMPONENTS core imgproc PATHS ${KERMA_OPENCV} NO_DEFAULT_PATH)
    set_source_files_properties(bench/detect_bench.cpp PROPERTIES COMPILE_DEFINITIONS WITH_OPENCV)
    target_link_libraries(kerma-bench PRIVATE ${OpenCV_LIBS})
endif()

# Optimising the tests buys nothing and doubles their build time. Kernels (.cu) stay optimised.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0> $<$<COMPILE_LANGUAGE:CXX>:-U_FORTIFY_SOURCE>)

kerma_sources(sources support)
add_library(kerma_test_support STATIC ${sources})
target_link_libraries(kerma_test_support PUBLIC kerma_anatomy kerma_scene GTest::gmock GTest::gtest)
set_source_files_properties(support/files.cpp PROPERTIES
    COMPILE_DEFINITIONS KERMA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Makes each of a program's tests one of ctest's, so that they run side by side. Each has the
# program's name as its label.
function(kerma_discover_tests program)
    gtest_discover_tests(${program} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120
        ${ARGN} PROPERTIES LABELS ${program})
endfunction()

# One GoogleTest program from the tests in FOLDERS. The target tests-FOLDER builds it too.
function(kerma_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LINK")
    add_executable(${name})
    foreach(folder IN LISTS arg_FOLDERS)
        kerma_sources(sources ${folder})
        target_sources(${name} PRIVATE ${sources})
        add_custom_target(tests-${folder} DEPENDS ${name})
    endforeach()
    target_link_libraries(${name} PRIVATE kerma_test_support GTest::gtest_main ${arg_LINK})
    kerma_discover_tests(${name})
endfunction()
find_package(nlohmann_json REQUIRED)
kerma_test(io_tests FOLDERS io analysis LINK kerma_io kerma_analysis nlohmann_json::nlohmann_json)
kerma_test(mesh_tests FOLDERS mesh
    LINK kerma_mesh kerma_io VTK::FiltersCore VTK::IOLegacy VTK::IOXML nlohmann_json::nlohmann_json)
add_dependencies(mesh_tests kerma-vtk)
kerma_test(engine_tests FOLDERS core model geometry photon physics LINK kerma_test_problems)
kerma_test(electron_tests FOLDERS electron LINK kerma_test_problems nlohmann_json::nlohmann_json)
target_sources(electron_tests PRIVATE physics/comparison.cpp)
kerma_test(neutron_tests FOLDERS neutron LINK kerma_study)
target_link_libraries(neutron_tests PRIVATE ${LIBHDF5})
kerma_test(pet_tests FOLDERS pet LINK kerma_test_problems)
target_sources(pet_tests PRIVATE physics/comparison.cpp)
kerma_test(detect_tests FOLDERS detect
    LINK kerma_test_problems kerma_detect kerma_io nlohmann_json::nlohmann_json)
kerma_test(command_tests FOLDERS commands LINK kerma_commands)
kerma_test(study_tests FOLDERS study app LINK kerma_commands nlohmann_json::nlohmann_json)
target_compile_definitions(study_tests PRIVATE KERMA_CLI="$<TARGET_FILE:kerma-cli>")
add_dependencies(study_tests kerma-cli kerma)
kerma_test(imaging_tests FOLDERS imaging LINK kerma_study)
target_sources(imaging_tests PRIVATE physics/comparison.cpp)
kerma_test(radiotherapy_tests FOLDERS radiotherapy LINK kerma_commands)
target_sources(radiotherapy_tests PRIVATE physics/comparison.cpp)
find_program(MPIRUN mpirun REQUIRED)
kerma_test(scale_tests FOLDERS scale recorded LINK kerma_study)
target_compile_definitions(scale_tests PRIVATE
    KERMA_CLI="$<TARGET_FILE:kerma-cli>" KERMA_MPIRUN="${MPIRUN}")
add_dependencies(scale_tests kerma-cli)

add_library(kerma_test_parsers STATIC fuzz/parsers.cpp)
target_link_libraries(kerma_test_parsers PUBLIC kerma_lesson kerma_test_support)
target_link_libraries(study_tests PRIVATE kerma_test_parsers)
if(KERMA_CLANG) # fuzz/run sets it
    add_subdirectory(fuzz)
endif()

# A device-only function called from host code is an error that says so, with either compiler.
set(misuse -DCALL_FROM_HOST -I${PROJECT_SOURCE_DIR} -c -o misuse.o
           ${CMAKE_CURRENT_SOURCE_DIR}/compile_fail/device_only_call.cpp)
add_test(NAME device_only_call_cxx COMMAND ${CMAKE_CXX_COMPILER} -O2 ${misuse})
add_test(NAME device_only_call_cuda COMMAND ${CMAKE_CUDA_COMPILER} -x cu ${misuse})
set_tests_properties(device_only_call_cxx PROPERTIES
    PASS_REGULAR_EXPRESSION "error: .*runs on the GPU only")
set_tests_properties(device_only_call_cuda PROPERTIES
    PASS_REGULAR_EXPRESSION "error: calling a __device__ function.* from a __host__ function")

find_package(Python3 3.12 REQUIRED) # Matplotlib comes with vtk
set(python ${Python3_EXECUTABLE} -B)
add_test(NAME portability COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/portability.py
    ${CMAKE_C_COMPILER} ${CMAKE_NM} ${PROJECT_BINARY_DIR})
add_test(NAME installation COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/installation.py
    ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
add_test(NAME layers COMMAND ${python} ${CMAKE_CURRENT_SOURCE_DIR}/layers.py
    ${CMAKE_COMMAND} ${kerma_include_check} ${kerma_layer_rules})
set(on_virtual_screen ${CMAKE_CURRENT_SOURCE_DIR}/on_virtual_screen)
add_test(NAME manual COMMAND ${on_virtual_screen} 1920x1200
    ${python} ${CMAKE_CURRENT_SOURCE_DIR}/manual/check.py ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_test(NAME python COMMAND ${on_virtual_screen} 1280x800
    ${python} -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/python)
set_tests_properties(python PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
set_tests_properties(manual python PROPERTIES COST 1000) # the long ones start first

add_subdirectory(gui)
