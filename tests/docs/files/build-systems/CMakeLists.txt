cmake_minimum_required(VERSION 3.20)
project(tool C)
add_executable(tool main.c)
