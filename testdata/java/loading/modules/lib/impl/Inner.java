package lib.impl;

public interface Inner {}
