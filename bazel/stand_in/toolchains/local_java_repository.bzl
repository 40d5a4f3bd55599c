def local_java_repository(**_arguments):
    pass
